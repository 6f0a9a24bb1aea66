package dev.argand.plugin.vector.plain;

import dev.argand.core.Precision;
import java.util.function.DoubleUnaryOperator;

/**
 * The sine and cosine of angles that need more digits of π than a kernel has. A generated kernel
 * that meets one puts its angles and then its results in memory, and calls a method to correct
 * them.
 */
public final class LargeAngles {
  private LargeAngles() {}

  /** The largest angle that a kernel reduces by itself. */
  public static double limit(Precision precision) {
    return precision == Precision.SINGLE ? 0x1p17 : 0x1p40;
  }

  public static void sin(Object array, int start, int lanes) {
    correct(array, start, array, start + lanes, lanes, StrictMath::sin);
  }

  public static void cos(Object array, int start, int lanes) {
    correct(array, start, array, start + lanes, lanes, StrictMath::cos);
  }

  /** Replaces those of {@code count} results whose angles are too large. */
  static void correct(
      Object angles, int from, Object results, int to, int count, DoubleUnaryOperator exact) {
    for (int i = 0; i < count; i++) {
      if (angles instanceof float[] floats
          && Math.abs(floats[from + i]) > limit(Precision.SINGLE)) {
        ((float[]) results)[to + i] = (float) exact.applyAsDouble(floats[from + i]);
      } else if (angles instanceof double[] doubles
          && Math.abs(doubles[from + i]) > limit(Precision.DOUBLE)) {
        ((double[]) results)[to + i] = exact.applyAsDouble(doubles[from + i]);
      }
    }
  }
}
