package dev.argand.theory.algebra;

import dev.argand.core.Complex;
import dev.argand.core.Tensor;
import dev.argand.core.numerics.Cholesky;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Complex least squares with a ridge, by the normal equations. */
public final class LeastSquares {
  private static final int BLOCK = 64;

  private final int size;

  // The lower triangle of the Gram matrix of the features, with the target as one more.
  private final double[][] re;
  private final double[][] im;

  public LeastSquares(int features) {
    this.size = features;
    this.re = new double[features + 1][];
    this.im = new double[features + 1][];
    for (int row = 0; row <= features; row++) {
      re[row] = new double[row + 1];
      im[row] = new double[row + 1];
    }
  }

  /** Adds samples: features [n, size], and n targets. */
  public void add(Tensor features, List<Complex> targets) {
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
   * the features carried relative noise of that variance; more, where rounding is larger than that.
   * Features that are not finite give weights that are not.
   */
  public List<Complex> solve(double ridge) {
    double[] norms = new double[size];
    double[] wanted = new double[2 * size];
    for (int feature = 0; feature < size; feature++) {
      norms[feature] = Math.sqrt(re[feature][feature] + Double.MIN_NORMAL);
      wanted[2 * feature] = re[size][feature] / norms[feature];
      wanted[2 * feature + 1] = im[size][feature] / norms[feature];
    }
    double[][] gram = asRealMatrix(norms);
    for (double shift = ridge; shift < 1; shift *= 10) {
      Optional<Cholesky> factor = Cholesky.of(gram, shift);
      if (factor.isPresent()) {
        double[] parts = factor.get().solve(wanted);
        return IntStream.range(0, size)
            .mapToObj(at -> new Complex(parts[2 * at], parts[2 * at + 1]).times(1 / norms[at]))
            .toList();
      }
    }
    return Collections.nCopies(size, new Complex(Double.NaN, Double.NaN));
  }

  /**
   * The upper triangle of the Gram matrix of features of norm 1, acting on real and imaginary parts
   * in turn: an entry a + ib becomes the block [a, −b; b, a].
   */
  private double[][] asRealMatrix(double[] norms) {
    double[][] real = new double[2 * size][2 * size];
    for (int row = 0; row < size; row++) {
      for (int column = row; column < size; column++) {
        double a = re[column][row] / norms[row] / norms[column];
        double b = im[column][row] / norms[row] / norms[column];
        real[2 * row][2 * column] = a;
        real[2 * row][2 * column + 1] = -b;
        real[2 * row + 1][2 * column] = b;
        real[2 * row + 1][2 * column + 1] = a;
      }
    }
    return real;
  }
}
