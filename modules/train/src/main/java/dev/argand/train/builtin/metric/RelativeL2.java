package dev.argand.train.builtin.metric;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import java.util.List;

/** The mean over the samples of ‖error‖ / ‖target‖, leaving out targets of zero. */
public final class RelativeL2 extends AbstractPlugin implements Metric {
  public RelativeL2() {
    super("relative-l2", "The mean of each sample's relative error");
  }

  @Override
  public List<Node> sums(Loss.Sample sample) {
    return List.of(sample.energy(sample.error()), sample.energy(sample.target()));
  }

  @Override
  public double value(double[] totals) {
    return totals[1] > 0 ? Math.sqrt(totals[0] / totals[1]) : Double.NaN;
  }

  @Override
  public Goal goal() {
    return Goal.LOWER;
  }

  @Override
  public Averaging averaging() {
    return Averaging.BY_SAMPLE;
  }
}
