package dev.argand.core;

/** The width of floating-point numbers. */
public enum Precision {
  /** 32-bit {@code float}. */
  SINGLE,
  /** 64-bit {@code double}. */
  DOUBLE;

  /** The bytes in one real number. */
  public int bytes() {
    return this == SINGLE ? Float.BYTES : Double.BYTES;
  }

  /** The smallest positive number that is not subnormal. */
  public double minNormal() {
    return this == SINGLE ? Float.MIN_NORMAL : Double.MIN_NORMAL;
  }

  /** The nearest number of this precision. */
  public double round(double value) {
    return this == SINGLE ? (float) value : value;
  }
}
