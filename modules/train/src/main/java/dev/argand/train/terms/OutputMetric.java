package dev.argand.train.terms;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Option;
import java.util.List;

/** A metric on one of the outputs that a weighted loss scores, within that term's mask. */
record OutputMetric(String name, Metric metric, WeightedLoss loss, WeightedLoss.Term term)
    implements Metric {
  @Override
  public List<Option<?>> options() {
    return metric.options();
  }

  @Override
  public List<Node> sums(Loss.Sample all) {
    Loss.Sample own = loss.sampleOf(term, all);
    return metric.sums(
        new Loss.Sample(all.options(), own.input(), own.prediction(), own.target(), own.mask()));
  }

  @Override
  public double value(double[] totals) {
    return metric.value(totals);
  }

  @Override
  public Goal goal() {
    return metric.goal();
  }

  @Override
  public Averaging averaging() {
    return metric.averaging();
  }
}
