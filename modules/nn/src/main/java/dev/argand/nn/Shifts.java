package dev.argand.nn;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.List;

/** Circular shifts, and measurements of how well a network respects them. */
public final class Shifts {
  private Shifts() {}

  /** The tensor with its last axes shifted circularly: entry i moves to i + by. */
  public static Tensor shift(Tensor tensor, int... by) {
    Shape shape = tensor.shape();
    if (by.length > shape.rank()) {
      throw new ArgandException("cannot shift " + by.length + " axes of shape " + shape);
    }
    Tensor shifted = tensor;
    for (int index = 0; index < by.length; index++) {
      int axis = shape.rank() - by.length + index;
      int size = shape.get(axis);
      int kept = size == 0 ? 0 : size - Math.floorMod(by[index], size);
      shifted =
          Tensor.concat(
              axis, List.of(shifted.slice(axis, kept, size), shifted.slice(axis, 0, kept)));
    }
    return shifted;
  }

  /** ‖f(shift x) − shift f(x)‖ / ‖f(x)‖, with a shift for each spatial axis. */
  public static double equivarianceError(Predictor predictor, Tensor input, int... by) {
    checkAxes(predictor, by);
    Tensor output = predictor.predict(input);
    if (predictor.network().trace().output().shape().rank() != by.length + 1
        || !space(output, by.length).equals(space(input, by.length))) {
      throw new ArgandException(
          "the output %s does not have the positions of the input %s, so it cannot shift with it"
              .formatted(output.shape(), input.shape()));
    }
    return relativeDistance(predictor.predict(shift(input, by)), shift(output, by));
  }

  /** ‖f(shift x) − f(x)‖ / ‖f(x)‖, with a shift for each spatial axis. */
  public static double invarianceError(Predictor predictor, Tensor input, int... by) {
    checkAxes(predictor, by);
    return relativeDistance(predictor.predict(shift(input, by)), predictor.predict(input));
  }

  private static void checkAxes(Predictor predictor, int[] by) {
    int rank = predictor.network().model().input().spatialRank();
    if (by.length != rank) {
      throw new ArgandException(by.length + " shifts were given for " + rank + " spatial axes");
    }
  }

  private static Shape space(Tensor tensor, int rank) {
    return tensor.shape().from(tensor.shape().rank() - rank);
  }

  private static double relativeDistance(Tensor actual, Tensor expected) {
    double distance = 0;
    double norm = 0;
    for (int index = 0; index < expected.size(); index++) {
      distance += Math.pow(actual.get(index).minus(expected.get(index)).abs(), 2);
      norm += Math.pow(expected.get(index).abs(), 2);
    }
    return distance == 0 ? 0 : Math.sqrt(distance / norm);
  }
}
