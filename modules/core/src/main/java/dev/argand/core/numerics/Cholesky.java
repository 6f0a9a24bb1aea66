package dev.argand.core.numerics;

import java.util.Optional;

/**
 * The factor U of a positive definite UᵀU. Its loops run along rows, four at a time, which the JIT
 * vectorises; it is the largest serial cost of a Levenberg–Marquardt step.
 */
public final class Cholesky {
  private static final int BLOCK = 32;

  private final double[][] upper;

  private Cholesky(double[][] upper) {
    this.upper = upper;
  }

  /**
   * Factors the upper triangle plus {@code shift} on the diagonal, if that is positive definite.
   */
  public static Optional<Cholesky> of(double[][] matrix, double shift) {
    int size = matrix.length;
    double[][] upper = new double[size][];
    for (int row = 0; row < size; row++) {
      upper[row] = matrix[row].clone();
      upper[row][row] += shift;
    }
    for (int first = 0; first < size; first += BLOCK) {
      int end = Math.min(size, first + BLOCK);
      for (int row = first; row < size; row++) {
        eliminate(upper, first, Math.min(row, end), row);
        if (row < end && !normalize(upper[row], row)) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(new Cholesky(upper));
  }

  private static void eliminate(double[][] upper, int first, int end, int row) {
    int pivot = first;
    for (; pivot + 3 < end; pivot += 4) {
      subtract(upper[row], upper[pivot], upper[pivot + 1], upper[pivot + 2], upper[pivot + 3], row);
    }
    for (; pivot < end; pivot++) {
      Vectors.add(upper[row], -upper[pivot][row], upper[pivot], row);
    }
  }

  private static void subtract(
      double[] target, double[] a, double[] b, double[] c, double[] d, int row) {
    double ofA = a[row];
    double ofB = b[row];
    double ofC = c[row];
    double ofD = d[row];
    for (int at = row; at < target.length; at++) {
      target[at] -= (ofA * a[at] + ofB * b[at]) + (ofC * c[at] + ofD * d[at]);
    }
  }

  private static boolean normalize(double[] values, int row) {
    double factor = 1 / Math.sqrt(values[row]);
    for (int at = row; at < values.length; at++) {
      values[at] *= factor;
    }
    return values[row] > 0;
  }

  /** The x with UᵀUx = b. */
  public double[] solve(double[] b) {
    double[] x = b.clone();
    for (int row = 0; row < x.length; row++) {
      x[row] /= upper[row][row];
      Vectors.add(x, -x[row], upper[row], row + 1);
    }
    for (int row = x.length - 1; row >= 0; row--) {
      x[row] = (x[row] - Vectors.dot(upper[row], x, row + 1)) / upper[row][row];
    }
    return x;
  }
}
