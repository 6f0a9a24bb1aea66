package dev.argand.train.builtin.loss;

import dev.argand.core.graph.Node;
import java.util.Optional;

/** Σ |error|² over Σ |target|². */
public final class NormalizedSquaredError extends EntryLoss {
  public NormalizedSquaredError() {
    super("nmse", "The errors' energy over the targets'");
  }

  @Override
  public Terms terms(Sample sample) {
    return new Terms(sample.energy(sample.error()), sample.energy(sample.target()));
  }

  @Override
  public Optional<Node> residual(Sample sample) {
    return Optional.of(sample.error());
  }
}
