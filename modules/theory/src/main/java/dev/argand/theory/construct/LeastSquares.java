package dev.argand.theory.construct;

import dev.argand.core.Complex;
import dev.argand.core.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Complex least squares with a ridge, by the normal equations. The linear algebra libraries for
 * Java either are no explicit modules or need the desktop's, which a small runtime image cannot
 * have.
 */
final class LeastSquares {
  private static final int BLOCK = 64;

  private final int size;

  // The lower triangle of the Gram matrix of the features, with the target as one more.
  private final double[][] re;
  private final double[][] im;

  LeastSquares(int features) {
    this.size = features;
    this.re = new double[features + 1][];
    this.im = new double[features + 1][];
    for (int row = 0; row <= features; row++) {
      re[row] = new double[row + 1];
      im[row] = new double[row + 1];
    }
  }

  /** Adds samples: features [n, size], and n targets. */
  void add(Tensor features, List<Complex> targets) {
    for (int first = 0; first < targets.size(); first += BLOCK) {
      double[][] x = new double[BLOCK][size + 1];
      double[][] y = new double[BLOCK][size + 1];
      for (int sample = first; sample < Math.min(first + BLOCK, targets.size()); sample++) {
        for (int feature = 0; feature < size; feature++) {
          x[sample - first][feature] = features.re(sample * size + feature);
          y[sample - first][feature] = features.im(sample * size + feature);
        }
        x[sample - first][size] = targets.get(sample).re();
        y[sample - first][size] = targets.get(sample).im();
      }
      IntStream.rangeClosed(0, size)
          .parallel()
          .forEach(row -> {
            for (int sample = 0; sample < BLOCK; sample++) {
              addProduct(re[row], im[row], x[sample][row], y[sample][row], x[sample], y[sample]);
            }
          });
    }
  }

  /** Adds (a + ib) times the conjugate of the vector x + iy to a row. */
  private static void addProduct(
      double[] rowRe, double[] rowIm, double a, double b, double[] x, double[] y) {
    for (int column = 0; column < rowRe.length; column++) {
      rowRe[column] += a * x[column] + b * y[column];
      rowIm[column] += b * x[column] - a * y[column];
    }
  }

  /**
   * The weights of the features. Each is charged {@code ridge} times its feature's energy, as if
   * the features carried relative noise of that variance. This object is used up.
   */
  List<Complex> solve(double ridge) {
    double[] floor = new double[size];
    for (int row = 0; row < size; row++) {
      floor[row] = ridge * re[row][row] + Double.MIN_NORMAL;
      re[row][row] += floor[row];
    }
    for (int column = 0; column < size; column++) {
      eliminate(column, floor[column]);
    }
    // The target's row now holds the forward substitution.
    List<Complex> weights = new ArrayList<>();
    for (int row = size - 1; row >= 0; row--) {
      Complex weight = new Complex(re[size][row], im[size][row]).times(1 / re[row][row]);
      weights.add(weight);
      for (int column = 0; column < row; column++) {
        Complex part = weight.times(new Complex(re[row][column], im[row][column]));
        re[size][column] -= part.re();
        im[size][column] -= part.im();
      }
    }
    return weights.reversed();
  }

  /** One step of Cholesky's factorisation. A pivot lost to rounding drops its feature. */
  private void eliminate(int column, double floor) {
    double pivot =
        re[column][column] > floor / 2 ? Math.sqrt(re[column][column]) : Double.POSITIVE_INFINITY;
    re[column][column] = pivot;
    double[] x = new double[size + 1];
    double[] y = new double[size + 1];
    for (int row = column + 1; row <= size; row++) {
      re[row][column] /= pivot;
      im[row][column] /= pivot;
      x[row] = re[row][column];
      y[row] = im[row][column];
    }
    for (int row = column + 1; row <= size; row++) {
      addProduct(re[row], im[row], -x[row], -y[row], x, y);
    }
  }
}
