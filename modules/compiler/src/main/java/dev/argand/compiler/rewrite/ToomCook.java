package dev.argand.compiler.rewrite;

import java.util.Arrays;

/**
 * The three linear maps with which {@code outputs} results of a filter of {@code taps} taps cost
 * one product at each of {@code outputs + taps − 1} points, the last of which is infinity.
 */
record ToomCook(int outputs, int taps) {
  /** In this order, each leading subset keeps the rounding error low. */
  private static final double[] POINTS = {0, 1, -1, -2, 0.5, 2, -0.5};

  int points() {
    return outputs + taps - 1;
  }

  /** The weight of each input at a point: the polynomial that vanishes at all other points. */
  double[] input(int point) {
    double[] coefficients = new double[points()];
    coefficients[0] = 1;
    for (int other = 0; other < points() - 1; other++) {
      for (int power = points() - 1; power >= 0 && other != point; power--) {
        coefficients[power] =
            (power == 0 ? 0 : coefficients[power - 1]) - POINTS[other] * coefficients[power];
      }
    }
    return coefficients;
  }

  /** The weight of each tap at a point. */
  double[] filter(int point) {
    double scale = 1;
    for (int other = 0; other < points() - 1 && point < points() - 1; other++) {
      scale *= other == point ? 1 : POINTS[point] - POINTS[other];
    }
    double divisor = scale;
    return Arrays.stream(powers(point, taps)).map(power -> power / divisor).toArray();
  }

  /** The weight of a point's product in each output. */
  double[] output(int point) {
    return powers(point, outputs);
  }

  private double[] powers(int point, int count) {
    double[] powers = new double[count];
    Arrays.setAll(
        powers,
        power ->
            point < points() - 1 ? Math.pow(POINTS[point], power) : power == count - 1 ? 1 : 0);
    return powers;
  }
}
