package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Expr;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** A polynomial that stands in for a smooth function on an interval. */
final class Polynomial {
  private static final int NODES = 32;

  private final double[] coefficients;

  /** Takes the coefficients from the constant upward. */
  Polynomial(double... coefficients) {
    this.coefficients = coefficients.clone();
  }

  /** The function's Chebyshev series, cut at the first term below the tolerance. */
  static Polynomial fit(DoubleUnaryOperator function, double low, double high, double tolerance) {
    double middle = (low + high) / 2;
    double radius = (high - low) / 2;
    double[] samples = new double[NODES];
    Arrays.setAll(samples, node -> function.applyAsDouble(middle + radius * cosine(1, node)));
    double[] sum = new double[NODES];
    double[] previous = new double[NODES + 1];
    double[] current = new double[NODES + 1];
    current[0] = 1;
    int degree = 0;
    for (; degree < NODES; degree++) {
      double weight = 0;
      for (int node = 0; node < NODES; node++) {
        weight += samples[node] * cosine(degree, node) * (degree == 0 ? 1 : 2) / NODES;
      }
      if (Math.abs(weight) < tolerance) {
        break;
      }
      // Taking each term out of the samples keeps their rounding out of the smaller ones to come.
      for (int node = 0; node < NODES; node++) {
        samples[node] -= weight * cosine(degree, node);
      }
      double[] next = new double[NODES + 1];
      for (int power = 0; power <= degree; power++) {
        sum[power] += weight * current[power];
        double scaled = current[power] * (degree == 0 ? 1 : 2) / radius;
        next[power] -= scaled * middle + previous[power];
        next[power + 1] += scaled;
      }
      previous = current;
      current = next;
    }
    return new Polynomial(Arrays.copyOf(sum, degree));
  }

  private static double cosine(int degree, int node) {
    return StrictMath.cos(Math.PI * (degree * (2 * node + 1) % (4 * NODES)) / (2 * NODES));
  }

  /** The value, by Horner's rule. */
  Expr at(Expr x) {
    Expr value = Expr.ZERO;
    for (int power = coefficients.length - 1; power >= 0; power--) {
      value = value.times(x).plus(coefficients[power]);
    }
    return value;
  }
}
