package dev.argand.core;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A fault in what the user gave. The message names the place and the cause, fit to show as is. */
public class ArgandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final @Nullable Remedy remedy;

  /** A fault with the given message. */
  public ArgandException(String message) {
    super(message);
    this.remedy = null;
  }

  /** A fault with the given message and underlying cause, whose remedy it keeps. */
  public ArgandException(String message, @Nullable Throwable cause) {
    super(message, cause);
    this.remedy = cause instanceof ArgandException inner ? inner.remedy : null;
  }

  /** A fault whose message is the problem, a semicolon and the remedy. */
  public ArgandException(String problem, Remedy remedy) {
    super(problem + "; " + remedy);
    this.remedy = remedy;
  }

  /** This fault, with {@code place} (a file, a line, a layer) put before its message. */
  public ArgandException at(String place) {
    return new ArgandException(place + ": " + getMessage(), this);
  }

  /** The way out, if it is one that each front end words for itself. */
  public Optional<Remedy> remedy() {
    return Optional.ofNullable(remedy);
  }

  /** The message, with the remedy in a front end's words in place of those for Java. */
  public String message(Function<Remedy, String> wording) {
    String message = String.valueOf(getMessage());
    return remedy == null ? message : message.replace(remedy.toString(), wording.apply(remedy));
  }
}
