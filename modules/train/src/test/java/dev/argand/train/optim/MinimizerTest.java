package dev.argand.train.optim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.numerics.Cholesky;
import dev.argand.core.numerics.Vectors;
import dev.argand.train.optim.Minimizer.Point;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class MinimizerTest {
  /** Rosenbrock's valley, with no value beyond x = 1.5. */
  private static final class Valley implements Objective {
    @Override
    public double loss(double[] w) {
      return w[0] > 1.5
          ? Double.NaN
          : Math.pow(1 - w[0], 2) + 100 * Math.pow(w[1] - w[0] * w[0], 2);
    }

    @Override
    public Slope slope(double[] w) {
      double rise = 200 * (w[1] - w[0] * w[0]);
      return new Slope(loss(w), new double[] {2 * (w[0] - 1) - 2 * w[0] * rise, rise});
    }

    @Override
    public double[][] curvature(double[] w, long seed, long rows) {
      return new double[][] {{2 + 800 * w[0] * w[0], -400 * w[0]}, {0, 200}};
    }

    @Override
    public double share() {
      return 1;
    }
  }

  @Test
  void eachFollowsTheValleyDownWithoutRising() {
    for (Minimizer minimizer :
        List.of(
            Minimizer.lbfgs(5),
            Minimizer.levenbergMarquardt(0, 8, 0),
            Minimizer.levenbergMarquardt(3, 8, 0))) {
      Point point = Point.of(new Valley(), new double[] {-1.2, 1});
      for (int step = 0; step < 60; step++) {
        Point next = minimizer.step(new Valley(), point);
        assertThat(next.loss()).isLessThanOrEqualTo(point.loss());
        point = next;
      }
      assertThat(point.weights()).containsExactly(new double[] {1, 1}, within(1e-7));
    }
  }

  @Test
  void choleskySolvesAcrossBlocksAndRefusesAnIndefiniteMatrix() {
    SplittableRandom random = new SplittableRandom(1);
    int size = 71;
    double[][] matrix = new double[size][size];
    for (int row = 0; row < size; row++) {
      for (int column = row; column < size; column++) {
        matrix[row][column] = random.nextGaussian();
        matrix[column][row] = matrix[row][column];
      }
    }
    double[] b = random.doubles(size).toArray();
    double[] x = Cholesky.of(matrix, 30).orElseThrow().solve(b);
    for (int row = 0; row < size; row++) {
      assertThat(Vectors.dot(matrix[row], x) + 30 * x[row]).isCloseTo(b[row], within(1e-12));
    }
    assertThat(Cholesky.of(matrix, 5)).isEmpty();
  }
}
