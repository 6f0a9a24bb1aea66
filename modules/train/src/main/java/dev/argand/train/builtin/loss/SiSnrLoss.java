package dev.argand.train.builtin.loss;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import java.util.Map;

/** Minus the mean scale-invariant signal-to-noise ratio of the channels, in dB. */
public final class SiSnrLoss extends AbstractPlugin implements Loss {
  /** With a peak of 1, less power than this is the rounding of single precision. */
  private static final double ROUNDING = 1e-12;

  public SiSnrLoss() {
    super("si-snr", "The scale-invariant signal-to-noise ratio in dB, negated");
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Terms terms(Sample sample) {
    int[] axes = Peaks.signalAxes(sample.target());
    Node positions =
        sample
            .masked(Node.constant(1).broadcastTo(sample.target().shape()), 0)
            .sum(axes)
            .map("max(z, 1)");
    Node estimate = centred(sample, sample.prediction(), positions);
    Node source = centred(sample, sample.target(), positions);
    Node energy = source.map("abs(z)^2").sum(axes);
    // A silent or constant target has no direction to measure against, so it does not count.
    Node counts =
        Node.map(
            "where(energy <= least, 0, 1)",
            Map.of("energy", energy, "least", positions.times(ROUNDING)));
    Node gain =
        Node.map(
            "overlap / where(counts > 0, energy, 1)",
            Map.of(
                "overlap",
                estimate.times(source.conj()).sum(axes),
                "counts",
                counts,
                "energy",
                energy));
    Node signal = source.times(gain);
    Node decibels =
        Node.map(
            "counts * 10 / log(10) * log(abs((noise + tiny) / (signal + tiny)))",
            Map.of(
                "counts",
                counts,
                "signal",
                signal.map("abs(z)^2").sum(axes),
                "noise",
                estimate.minus(signal).map("abs(z)^2").sum(axes),
                "tiny",
                Node.constant(ROUNDING)));
    return new Terms(decibels.sumAll(), counts.sumAll());
  }

  /** Each channel over its peak, less its mean, and 0 where it does not count. */
  private static Node centred(Sample sample, Node value, Node positions) {
    int[] axes = Peaks.signalAxes(value);
    Node counted = sample.masked(value, 0);
    Node scaled = counted.over(Peaks.of(counted, axes));
    return sample.masked(scaled.minus(scaled.sum(axes).over(positions)), 0);
  }
}
