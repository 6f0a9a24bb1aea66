package dev.argand.train.builtin.metric;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import java.util.List;

/** Σ |error|² over Σ |target|², in dB. */
public final class NmseDb extends AbstractPlugin implements Metric {
  public NmseDb() {
    super("nmse-db", "The errors' energy over the targets', in dB");
  }

  @Override
  public List<Node> sums(Loss.Sample sample) {
    return List.of(sample.energy(sample.error()), sample.energy(sample.target()));
  }

  @Override
  public double value(double[] totals) {
    return Metric.decibels(totals[0], totals[1]);
  }

  @Override
  public Goal goal() {
    return Goal.LOWER;
  }

  @Override
  public Averaging averaging() {
    return Averaging.BY_SEGMENT;
  }
}
