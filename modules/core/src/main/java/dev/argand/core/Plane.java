package dev.argand.core;

import java.util.Arrays;

/** A flat run of real numbers in either precision: the storage under tensors and backends. */
public final class Plane {
  private static final float[] NO_FLOATS = {};
  private static final double[] NO_DOUBLES = {};

  private final float[] floats;
  private final double[] doubles;
  private final boolean single;

  private Plane(float[] floats, double[] doubles, boolean single) {
    this.floats = floats;
    this.doubles = doubles;
    this.single = single;
  }

  /** A new plane of zeros. */
  public static Plane zeros(Precision precision, int length) {
    return precision == Precision.SINGLE ? wrap(new float[length]) : wrap(new double[length]);
  }

  /** A plane that reads and writes the given array. */
  public static Plane wrap(float[] values) {
    return new Plane(values, NO_DOUBLES, true);
  }

  /** A plane that reads and writes the given array. */
  public static Plane wrap(double[] values) {
    return new Plane(NO_FLOATS, values, false);
  }

  /** The precision of the numbers. */
  public Precision precision() {
    return single ? Precision.SINGLE : Precision.DOUBLE;
  }

  /** How many numbers there are. */
  public int length() {
    return single ? floats.length : doubles.length;
  }

  /** The backing {@code float[]} or {@code double[]}, not a copy. */
  public Object array() {
    return single ? floats : doubles;
  }

  /** One number. */
  public double get(int index) {
    return single ? floats[index] : doubles[index];
  }

  /** Sets one number, rounded to this precision. */
  public void set(int index, double value) {
    if (single) {
      floats[index] = (float) value;
    } else {
      doubles[index] = value;
    }
  }

  /** Sets {@code count} numbers to zero. */
  public void clear(int from, int count) {
    if (single) {
      Arrays.fill(floats, from, from + count, 0f);
    } else {
      Arrays.fill(doubles, from, from + count, 0d);
    }
  }

  /** Whether no number is infinite or NaN. */
  public boolean isFinite() {
    // Only an exponent of all ones carries into the sign. With no branch, the loops use vectors.
    int floatCarries = 0;
    for (float value : floats) {
      floatCarries |= (Float.floatToRawIntBits(value) & Integer.MAX_VALUE) + (1 << 23);
    }
    long doubleCarries = 0;
    for (double value : doubles) {
      doubleCarries |= (Double.doubleToRawLongBits(value) & Long.MAX_VALUE) + (1L << 52);
    }
    return floatCarries >= 0 && doubleCarries >= 0;
  }

  /** Copies the numbers at {@code shift + places[i]}, for i below {@code count}, to a run. */
  public void gather(int[] places, int shift, Plane target, int to, int count) {
    if (single && target.single) {
      float[] source = floats;
      float[] sink = target.floats;
      for (int i = 0; i < count; i++) {
        sink[to + i] = source[shift + places[i]];
      }
    } else {
      for (int i = 0; i < count; i++) {
        target.set(to + i, get(shift + places[i]));
      }
    }
  }

  /** Copies {@code count} numbers, {@code step} apart, to places {@code targetStep} apart. */
  public void copy(int from, int step, Plane target, int to, int targetStep, int count) {
    if (single == target.single && step == 1 && targetStep == 1) {
      System.arraycopy(array(), from, target.array(), to, count);
    } else if (single && target.single && step == 1 && targetStep == 2) {
      // With a constant step, the compiler lifts the bounds check out of the loop.
      for (int i = 0; i < count; i++) {
        target.floats[to + 2 * i] = floats[from + i];
      }
    } else if (single && target.single) {
      float[] source = floats;
      float[] sink = target.floats;
      for (int i = 0; i < count; i++, from += step, to += targetStep) {
        sink[to] = source[from];
      }
    } else if (target.single && step == 1 && targetStep == 1) {
      for (int i = 0; i < count; i++) {
        target.floats[to + i] = (float) doubles[from + i];
      }
    } else {
      for (int i = 0; i < count; i++, from += step, to += targetStep) {
        target.set(to, get(from));
      }
    }
  }
}
