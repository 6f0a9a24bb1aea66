package dev.argand.train.optim;

import dev.argand.core.numerics.Vectors;
import dev.argand.train.optim.Minimizer.Point;

/** Finds a step that meets the strong Wolfe conditions, by cubic interpolation in a bracket. */
final class LineSearch {
  private static final double DECREASE = 1e-4;
  private static final double FLATNESS = 0.9;
  private static final int MAX_TRIALS = 25;

  private record Trial(double length, Point point, double derivative) {}

  private LineSearch() {}

  /** The best point found, which is {@code from} if nothing along the direction is lower. */
  static Point along(Objective objective, Point from, double[] direction, double firstLength) {
    double descent = Vectors.dot(from.slope().gradient(), direction);
    Trial low = new Trial(0, from, descent);
    Trial high = null;
    double length = firstLength;
    for (int trials = 0; trials < MAX_TRIALS && descent < 0; trials++) {
      Point point = Point.of(objective, Vectors.moved(from.weights(), length, direction));
      Trial trial = new Trial(length, point, Vectors.dot(point.slope().gradient(), direction));
      if (!point.slope().isFinite()
          || point.loss() > from.loss() + DECREASE * length * descent
          || point.loss() >= low.point.loss()) {
        high = trial;
      } else if (Math.abs(trial.derivative) <= -FLATNESS * descent) {
        return point;
      } else {
        if (trial.derivative * (length - low.length) > 0) {
          high = low;
        }
        low = trial;
      }
      length = high == null ? 4 * length : between(low, high);
    }
    return low.point;
  }

  /** The minimum of the cubic through both ends, kept a tenth of the bracket away from each. */
  private static double between(Trial low, Trial high) {
    double width = high.length - low.length;
    double bend =
        low.derivative + high.derivative - 3 * (high.point.loss() - low.point.loss()) / width;
    double root = Math.copySign(Math.sqrt(bend * bend - low.derivative * high.derivative), width);
    double fraction =
        1 - (high.derivative + root - bend) / (high.derivative - low.derivative + 2 * root);
    return low.length + width * (Double.isNaN(fraction) ? 0.1 : Math.clamp(fraction, 0.1, 0.9));
  }
}
