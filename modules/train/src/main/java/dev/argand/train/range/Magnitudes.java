package dev.argand.train.range;

import dev.argand.core.Tensor;
import dev.argand.nn.internal.FixedPoint;
import java.util.OptionalDouble;

/**
 * How large some numbers are: their count, sum and sum of squares between each two steps that a
 * format may have. A format's full scale is such a step too, so the bins above it tell what
 * saturating there would cost.
 */
final class Magnitudes {
  private static final int LOWEST = -FixedPoint.EXPONENTS;
  private static final int OCTAVES = 2 * FixedPoint.EXPONENTS + 1;

  private final int binsPerOctave;
  private final double[] counts;
  private final double[] sums;
  private final double[] squares;
  private double count;

  /** For steps that have so many significant bits; with one they are powers of two. */
  Magnitudes(int scaleBits) {
    binsPerOctave = 1 << (scaleBits - 1);
    counts = new double[OCTAVES * binsPerOctave];
    sums = new double[counts.length];
    squares = new double[counts.length];
  }

  /** Zeros are exact at any step, and what is not finite fits none, so neither counts. */
  void add(Tensor values) {
    for (double value : values.toDoubles()) {
      if (value != 0 && Double.isFinite(value)) {
        int bin = binOf(Math.abs(value));
        counts[bin]++;
        sums[bin] += Math.abs(value);
        squares[bin] += value * value;
        count++;
      }
    }
  }

  private int binOf(double magnitude) {
    int exponent = Math.getExponent(magnitude);
    int within = (int) ((Math.scalb(magnitude, -exponent) - 1) * binsPerOctave);
    return Math.clamp((long) (exponent - LOWEST) * binsPerOctave + within, 0, counts.length - 1);
  }

  private double lowerEdge(int bin) {
    return Math.scalb(
        1 + (double) (bin % binsPerOctave) / binsPerOctave, bin / binsPerOctave + LOWEST);
  }

  /** The step with the least squared error of rounding and saturation, if anything was counted. */
  OptionalDouble bestStep(int bits) {
    OptionalDouble best = OptionalDouble.empty();
    double least = Double.POSITIVE_INFINITY;
    for (int candidate = 0; candidate < counts.length && count > 0; candidate++) {
      double step = lowerEdge(candidate);
      double most = step * FixedPoint.largest(bits);
      // Rounding errs uniformly within a step; saturation by what lies above the largest value.
      double error = count * step * step / 12;
      for (int bin = candidate + (bits - 1) * binsPerOctave; bin < counts.length; bin++) {
        error += squares[bin] - 2 * most * sums[bin] + most * most * counts[bin];
      }
      if (error < least) {
        least = error;
        best = OptionalDouble.of(step);
      }
    }
    return best;
  }
}
