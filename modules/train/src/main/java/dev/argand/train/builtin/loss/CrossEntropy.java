package dev.argand.train.builtin.loss;

import dev.argand.core.graph.Node;
import java.util.Map;

/** PyTorch's cross-entropy of logits and class labels. */
public final class CrossEntropy extends EntryLoss {
  public CrossEntropy() {
    super(
        "cross-entropy",
        "For one class among several, from a logit for each",
        ClassOptions.WEIGHTS,
        ClassOptions.SMOOTHING);
  }

  @Override
  public Target target() {
    return Target.CLASSES;
  }

  @Override
  public Terms terms(Sample sample) {
    Node logits = sample.prediction();
    int classes = logits.shape().get(0);
    int rank = logits.shape().rank();
    Node shifted = logits.minus(logits.max(0).detach());
    Node surprise = shifted.map("exp(z)").sum(0).map("log(abs(z))").minus(shifted);
    Map<String, Node> values =
        Map.of(
            "label", sample.masked(sample.target(), -1),
            "class", Node.range(classes).withRank(rank),
            "weight", Node.constant(ClassOptions.weights(sample, classes)).withRank(rank),
            "surprise", surprise,
            "spread", Node.constant(sample.get(ClassOptions.SMOOTHING)),
            "classes", Node.constant(classes));
    String probability = "(where(label == class, 1 - spread, 0) + spread / classes)";
    return new Terms(
        Node.map("where(label < 0, 0, weight * surprise * " + probability + ")", values).sumAll(),
        Node.map("where(label == class, weight, 0)", values).sumAll());
  }
}
