package dev.argand.theory.construct;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;

/**
 * A constructed network.
 *
 * @param network an ordinary network, which saves, predicts and trains further
 * @param error its difference from its target, on random points that played no part in building it
 */
public record Built(Network network, Deviation error) {
  /**
   * A measured difference; infinite if a value was not a number.
   *
   * @param maximum the largest modulus of any entry's difference
   * @param rms the root of the mean square
   * @param points the number of inputs that it was measured on
   */
  public record Deviation(double maximum, double rms, int points) {
    /** The difference between two arrays of one shape, whose first axis counts the inputs. */
    public static Deviation between(Tensor actual, Tensor expected) {
      double maximum = 0;
      double squares = 0;
      for (int index = 0; index < actual.size(); index++) {
        double gap = actual.get(index).minus(expected.get(index)).abs();
        gap = Double.isNaN(gap) ? Double.POSITIVE_INFINITY : gap;
        maximum = Math.max(maximum, gap);
        squares += gap * gap;
      }
      return new Deviation(maximum, Math.sqrt(squares / actual.size()), actual.shape().get(0));
    }

    static void checkTolerance(double tolerance) {
      if (!(tolerance > 0 && Double.isFinite(tolerance))) {
        throw new ArgandException("the tolerance must be a positive number, not " + tolerance);
      }
    }
  }
}
