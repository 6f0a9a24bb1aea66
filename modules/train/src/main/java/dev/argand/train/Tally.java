package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.train.optim.Objective;
import java.util.Arrays;
import java.util.List;

/** The running numerator and denominator of a loss. */
final class Tally {
  double sum;
  double share;

  /** Adds the first two outputs of a run, and gives that run's own loss. */
  double add(List<Tensor.Builder> outputs) {
    double numerator = outputs.get(0).get(0, 0);
    double denominator = outputs.get(1).get(0, 0);
    sum += numerator;
    share += denominator;
    return ratio(numerator, denominator);
  }

  double loss() {
    return ratio(sum, share);
  }

  /** The loss with its gradient, which is that of the numerator divided in place. */
  Objective.Slope slope(double[] gradient) {
    Arrays.setAll(gradient, at -> ratio(gradient[at], share));
    return new Objective.Slope(loss(), gradient);
  }

  /** With nothing to score the loss is 0, but a fault must still show. */
  static double ratio(double numerator, double denominator) {
    return denominator == 0 ? 0 * numerator : numerator / denominator;
  }
}
