package dev.argand.train.range;

import dev.argand.core.Tensor;
import dev.argand.nn.internal.FixedPoint;
import java.util.OptionalDouble;

/**
 * How large some numbers are: their count, sum and sum of squares between each two powers of two.
 * That tells what saturating them at any power of two would cost.
 */
final class Magnitudes {
  private static final int LOWEST = -FixedPoint.EXPONENTS;
  private static final int OCTAVES = 2 * FixedPoint.EXPONENTS + 1;

  private final double[] counts = new double[OCTAVES];
  private final double[] sums = new double[OCTAVES];
  private final double[] squares = new double[OCTAVES];
  private double count;

  /** Zeros are exact at any step, and what is not finite fits none, so neither counts. */
  void add(Tensor values) {
    for (double value : values.toDoubles()) {
      if (value != 0 && Double.isFinite(value)) {
        int octave = Math.clamp(Math.getExponent(value) - LOWEST, 0, OCTAVES - 1);
        counts[octave]++;
        sums[octave] += Math.abs(value);
        squares[octave] += value * value;
        count++;
      }
    }
  }

  /** The step with the least squared error of rounding and saturation, if anything was counted. */
  OptionalDouble bestStep(int bits) {
    OptionalDouble best = OptionalDouble.empty();
    double least = Double.POSITIVE_INFINITY;
    for (int exponent = LOWEST; exponent <= -LOWEST && count > 0; exponent++) {
      double step = Math.scalb(1.0, exponent);
      double most = step * FixedPoint.largest(bits);
      // Rounding errs uniformly within a step; saturation by what lies above the largest value.
      double error = count * step * step / 12;
      for (int octave = Math.max(0, exponent + bits - 1 - LOWEST); octave < OCTAVES; octave++) {
        error += squares[octave] - 2 * most * sums[octave] + most * most * counts[octave];
      }
      if (error < least) {
        least = error;
        best = OptionalDouble.of(step);
      }
    }
    return best;
  }
}
