package dev.argand.core;

import org.jspecify.annotations.Nullable;

/** A fault in what the user gave. The message names the place and the cause, fit to show as is. */
public class ArgandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** A fault with the given message. */
  public ArgandException(String message) {
    super(message);
  }

  /** A fault with the given message and underlying cause. */
  public ArgandException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** This fault, with {@code place} (a file, a line, a layer) put before its message. */
  public ArgandException at(String place) {
    return new ArgandException(place + ": " + getMessage(), this);
  }
}
