package dev.argand.core.internal;

/** Turns fractions of full scale, from −1 up to 1, into a converter's integers. */
public final class FullScale {
  private final double half;
  private final long largest;
  private long saturated;

  /** For signed integers of 1 to 64 bits. */
  public FullScale(int bits) {
    half = Math.scalb(1.0, bits - 1);
    largest = (1L << (bits - 1)) - 1;
  }

  /** The nearest integer, with ties to even. One out of range saturates, and NaN gives 0. */
  public long integer(double fraction) {
    double nearest = Math.rint(fraction * half);
    if (nearest >= -half && nearest < half) {
      return (long) nearest;
    }
    saturated++;
    return Math.clamp((long) nearest, -largest - 1, largest);
  }

  /** For floating-point samples, whose full scale is their type's largest number. */
  public float within(double number, float most) {
    if (Math.abs(number) > most) {
      saturated++;
    }
    return (float) Math.clamp(number, -most, most);
  }

  /** How many numbers were out of range. */
  public long saturated() {
    return saturated;
  }

  /** Counts from 0 again. */
  public void reset() {
    saturated = 0;
  }
}
