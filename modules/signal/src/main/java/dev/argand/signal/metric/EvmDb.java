package dev.argand.signal.metric;

import dev.argand.core.Complex;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import java.util.List;

/** The NMSE in dB once the prediction is divided by its least-squares complex gain. */
public final class EvmDb extends AbstractPlugin implements Metric {
  public EvmDb() {
    super("evm-db", "The error vector magnitude in dB, after removing a complex gain");
  }

  /** Sums of the error rather than the prediction, which would cancel in a good fit. */
  @Override
  public List<Node> sums(Loss.Sample sample) {
    Node overlap = sample.sum(sample.error().times(sample.target().conj()));
    return List.of(
        sample.energy(sample.error()),
        sample.energy(sample.target()),
        overlap.map("re(z)"),
        overlap.map("im(z)"));
  }

  @Override
  public double value(double[] totals) {
    double targetEnergy = totals[1];
    Complex excessGain = new Complex(totals[2] / targetEnergy, totals[3] / targetEnergy);
    double distortion = totals[0] / targetEnergy - Math.pow(excessGain.abs(), 2);
    return Metric.decibels(distortion, Math.pow(excessGain.plus(new Complex(1, 0)).abs(), 2));
  }

  @Override
  public Goal goal() {
    return Goal.LOWER;
  }
}
