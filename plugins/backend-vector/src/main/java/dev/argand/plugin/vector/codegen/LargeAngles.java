package dev.argand.plugin.vector.codegen;

import dev.argand.core.Precision;
import java.util.function.DoubleUnaryOperator;

/**
 * The sine and cosine of angles that need more digits of π than a kernel has. A kernel that meets
 * one puts its angles and then its results in memory, and calls these methods to correct them.
 */
final class LargeAngles {
  private LargeAngles() {}

  /** The largest angle that a kernel reduces by itself. */
  static double limit(Precision precision) {
    return precision == Precision.SINGLE ? 0x1p17 : 0x1p40;
  }

  static void sin(Object array, int start, int lanes) {
    correct(array, start, lanes, StrictMath::sin);
  }

  static void cos(Object array, int start, int lanes) {
    correct(array, start, lanes, StrictMath::cos);
  }

  private static void correct(Object array, int start, int lanes, DoubleUnaryOperator exact) {
    for (int at = start; at < start + lanes; at++) {
      if (array instanceof float[] floats && Math.abs(floats[at]) > limit(Precision.SINGLE)) {
        floats[at + lanes] = (float) exact.applyAsDouble(floats[at]);
      } else if (array instanceof double[] doubles
          && Math.abs(doubles[at]) > limit(Precision.DOUBLE)) {
        doubles[at + lanes] = exact.applyAsDouble(doubles[at]);
      }
    }
  }
}
