package dev.argand.train.builtin.metric;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import java.util.List;
import java.util.Map;

/** The share of labels that the logits get right. */
public final class Accuracy extends AbstractPlugin implements Metric {
  public Accuracy() {
    super("accuracy", "The share of right classes");
  }

  @Override
  public List<Node> sums(Loss.Sample sample) {
    Node logits = sample.prediction();
    Node labels = sample.target();
    boolean isBinary = logits.shape().equals(labels.shape());
    Node decided = isBinary ? logits.map("where(z > 0, 1, 0)") : firstLargest(logits);
    // A binary label may be a probability, which stands for the nearer of 0 and 1.
    Node right =
        Node.map(
            "where(label >= 0 and label >= decided - 0.5 and label < decided + 0.5, 1, 0)",
            Map.of("label", labels, "decided", decided));
    return List.of(sample.sum(right), sample.sum(labels.map("where(z < 0, 0, 1)")));
  }

  private static Node firstLargest(Node logits) {
    int classes = logits.shape().get(0);
    Node negatedIndex =
        Node.map(
            "where(logit >= largest, -index, -" + classes + ")",
            Map.of(
                "logit", logits,
                "largest", logits.max(0),
                "index", Node.range(classes).withRank(logits.shape().rank())));
    return negatedIndex.max(0).times(-1);
  }

  @Override
  public double value(double[] totals) {
    return totals[0] / totals[1];
  }

  @Override
  public Goal goal() {
    return Goal.HIGHER;
  }

  @Override
  public boolean suits(Loss.Target target) {
    return target != Loss.Target.VALUES;
  }
}
