package dev.argand.train.builtin.loss;

import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import java.util.Map;

/** PyTorch's binary cross-entropy with logits. */
public final class BinaryCrossEntropy extends EntryLoss {
  // (|x| + x) / 2, unlike max(x, 0), has the right slope at 0.
  private static final String ENTRY =
      "(no + yes) * (abs(x) / 2 + log1p(exp(-abs(x)))) + (no - yes) * x / 2";

  public BinaryCrossEntropy() {
    super(
        "binary-cross-entropy",
        "For yes or no, from one logit for each decision",
        ClassOptions.WEIGHTS,
        ClassOptions.SMOOTHING);
  }

  @Override
  public Target target() {
    return Target.BINARY;
  }

  @Override
  public Terms terms(Sample sample) {
    Tensor weights = ClassOptions.weights(sample, 2);
    Node labels = sample.masked(sample.target(), -1);
    Node probability =
        Node.map(
            "label * (1 - spread) + spread / 2",
            Map.of("label", labels, "spread", Node.constant(sample.get(ClassOptions.SMOOTHING))));
    Map<String, Node> values =
        Map.of(
            "x", sample.prediction(),
            "label", labels,
            "no", probability.map("1 - z").times(weights.re(0)),
            "yes", probability.times(weights.re(1)));
    return new Terms(
        Node.map("where(label < 0, 0, " + ENTRY + ")", values).sumAll(),
        labels.map("where(z < 0, 0, 1)").sumAll());
  }
}
