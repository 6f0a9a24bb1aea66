package dev.argand.core;

/** What becomes of a file that already has the name under which another is written. */
public enum IfExists {
  /**
   * It is kept as {@code NAME.~N~}, where N is one more than that of the last such backup, unless
   * it is empty or has the same bytes. This is the default of every method that writes a file.
   */
  BACK_UP,
  /** It is replaced, and lost. */
  OVERWRITE
}
