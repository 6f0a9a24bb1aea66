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

  /**
   * A way out of a fault that a Java program, the command line and Spark each take by other means.
   * {@link #toString} words it for Java; a front end gives its own words to {@link
   * ArgandException#message}.
   */
  public enum Remedy {
    /** Say which axis of the data is which. */
    NAME_AXES("if the axes are in another order, name them with a layout such as tn, nhwc or ntq"),
    /** Remove a target's offset against its input, or accept it. */
    CHOOSE_ALIGNMENT("choose Align.CORRECT to remove the offset, or Align.IGNORE to go on with it"),
    /** Cut a scene or a recording into samples. */
    CUT_PATCHES("read the data as patches, which cuts them into samples"),
    /** Compute with 64-bit numbers. */
    DOUBLE_PRECISION("use RunSettings.withPrecision(Precision.DOUBLE)"),
    /** Let Java use more memory. */
    MORE_HEAP("start Java with a larger maximum heap"),
    /** Choose among a table's columns or an archive's arrays. */
    PICK_COLUMNS("pick what to read with a location of the form FILE:NAME"),
    /** Look at what a file holds. */
    INSPECT_FILE("DataFiles.read shows what the file holds"),
    /** Load a model file, and take the weights from another file. */
    GIVE_WEIGHTS("read a model file, and give it this file with SavedModels.loadWeights"),
    /** Rename the keys of a file of weights. */
    MAP_KEYS("a key map for SavedModels.loadWeights renames arrays or leaves them out");

    private final String inJava;

    Remedy(String inJava) {
      this.inJava = inJava;
    }

    /** The advice for a Java program: a clause that follows a semicolon. */
    @Override
    public String toString() {
      return inJava;
    }
  }
}
