package dev.argand.train.terms;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import java.util.List;

/** One term of a weighted loss, before its factor, as a figure of its own. */
public record TermMetric(WeightedLoss loss, WeightedLoss.Term term) implements Metric {
  @Override
  public String name() {
    return term.name() + ".loss";
  }

  @Override
  public List<Node> sums(Loss.Sample sample) {
    Loss.Terms own = loss.termsOf(term, sample);
    return List.of(own.sum(), own.weight());
  }

  @Override
  public double value(double[] totals) {
    return totals[0] / totals[1];
  }

  @Override
  public Goal goal() {
    return Goal.LOWER;
  }
}
