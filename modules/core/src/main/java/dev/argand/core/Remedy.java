package dev.argand.core;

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
