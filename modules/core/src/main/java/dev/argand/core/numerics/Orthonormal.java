package dev.argand.core.numerics;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;

/** Gram–Schmidt, which turns a Gaussian matrix into a uniformly random unitary one. */
public final class Orthonormal {
  private Orthonormal() {}

  /** Each group's matrix [out / groups, rest] with orthonormal rows, or columns if fewer. */
  public static Tensor of(Tensor drawn, int groups) {
    int rows = drawn.shape().get(0) / groups;
    int columns = drawn.shape().from(1).size();
    int length = Math.max(rows, columns);
    int between = rows <= columns ? columns : 1;
    int along = rows <= columns ? 1 : columns;
    Tensor.Builder result = Tensor.builder(drawn.shape(), drawn.domain(), Precision.DOUBLE);
    for (int group = 0; group < groups; group++) {
      double[][] basis = new double[Math.min(rows, columns)][2 * length];
      for (int next = 0; next < basis.length; next++) {
        int first = group * rows * columns + next * between;
        double[] vector = basis[next];
        for (int k = 0; k < length; k++) {
          vector[2 * k] = drawn.re(first + k * along);
          vector[2 * k + 1] = drawn.im(first + k * along);
        }
        for (int earlier = 0; earlier < next; earlier++) {
          removeComponent(vector, basis[earlier]);
        }
        normalize(vector);
        for (int k = 0; k < length; k++) {
          result.set(first + k * along, vector[2 * k], vector[2 * k + 1]);
        }
      }
    }
    return result.build();
  }

  private static void removeComponent(double[] vector, double[] unit) {
    double re = 0;
    double im = 0;
    for (int k = 0; k < vector.length; k += 2) {
      re += unit[k] * vector[k] + unit[k + 1] * vector[k + 1];
      im += unit[k] * vector[k + 1] - unit[k + 1] * vector[k];
    }
    for (int k = 0; k < vector.length; k += 2) {
      vector[k] -= re * unit[k] - im * unit[k + 1];
      vector[k + 1] -= re * unit[k + 1] + im * unit[k];
    }
  }

  private static void normalize(double[] vector) {
    double squares = 0;
    for (double part : vector) {
      squares += part * part;
    }
    double norm = Math.sqrt(squares);
    for (int k = 0; k < vector.length; k++) {
      vector[k] /= norm;
    }
  }
}
