package dev.argand.train.builtin.loss;

import dev.argand.core.graph.Node;
import java.util.Optional;

/** The mean of |error|². */
public final class MeanSquaredError extends EntryLoss {
  public MeanSquaredError() {
    super("mse", "The mean of the squared errors");
  }

  @Override
  public Terms terms(Sample sample) {
    return new Terms(sample.energy(sample.error()), sample.count(sample.prediction()));
  }

  @Override
  public Optional<Node> residual(Sample sample) {
    return Optional.of(sample.error());
  }
}
