package dev.argand.train.graph;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.train.optim.Objective;
import java.util.Arrays;
import java.util.List;

/** The sum and the weight of a loss, added up batch by batch. */
public final class RunningLoss {
  private double sum;
  private double weight;

  /** Adds the first two outputs of a run, and gives that run's own loss. */
  public double add(List<Tensor.Builder> outputs) {
    return add(outputs.get(0).get(0, 0), outputs.get(1).get(0, 0));
  }

  /** Adds a sum with its weight, and gives their own loss. */
  public double add(double moreSum, double moreWeight) {
    sum += moreSum;
    weight += moreWeight;
    return ratio(moreSum, moreWeight);
  }

  public void reset() {
    sum = 0;
    weight = 0;
  }

  public double sum() {
    return sum;
  }

  public double weight() {
    return weight;
  }

  public double loss() {
    return ratio(sum, weight);
  }

  /**
   * The loss of a whole data set.
   *
   * @throws ArgandException if it has no weight, and so no value
   */
  public double lossOfAll() {
    if (weight == 0 && Double.isFinite(sum)) {
      throw new ArgandException(
          "the loss has no value on these data: the target that it divides by is all zeros, or every"
              + " label is ignored or has a weight of 0");
    }
    return loss();
  }

  /** The loss of a whole data set with its gradient, which is that of the sum divided in place. */
  public Objective.Slope slope(double[] gradient) {
    Arrays.setAll(gradient, at -> ratio(gradient[at], weight));
    return new Objective.Slope(lossOfAll(), gradient);
  }

  /** A batch with no weight, such as silence under nmse, reads as its bare sum rather than as 0. */
  public static double ratio(double sum, double weight) {
    return weight == 0 ? sum : sum / weight;
  }
}
