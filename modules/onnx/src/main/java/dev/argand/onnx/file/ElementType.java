package dev.argand.onnx.file;

import dev.argand.core.Precision;

/** The types of entries that an export uses. */
public enum ElementType {
  FLOAT(1),
  INT64(7),
  DOUBLE(11);

  private final int code;

  ElementType(int code) {
    this.code = code;
  }

  /** The real numbers of a precision. */
  public static ElementType of(Precision precision) {
    return precision == Precision.SINGLE ? FLOAT : DOUBLE;
  }

  /** Its number in the format. */
  public int code() {
    return code;
  }
}
