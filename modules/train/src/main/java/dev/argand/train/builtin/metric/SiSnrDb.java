package dev.argand.train.builtin.metric;

import dev.argand.core.Complex;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The mean scale-invariant signal-to-noise ratio of the channels, in dB. The loss of that name
 * needs a signal whole. This takes moments, which add up over its pieces, and removes the means
 * afterwards.
 */
public final class SiSnrDb extends AbstractPlugin implements Metric {
  /** A smaller share of a signal's energy is the rounding of its moments. */
  private static final double ROUNDING = 1e-12;

  /** The count, two energies, and the two parts each of two sums and of the overlap. */
  private static final int SUMS_PER_CHANNEL = 9;

  public SiSnrDb() {
    super("si-snr-db", "The scale-invariant signal-to-noise ratio in dB");
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public List<Node> sums(Loss.Sample sample) {
    // A value without spatial axes is one signal along its channels.
    int signals = sample.target().shape().rank() > 1 ? sample.target().shape().get(0) : 1;
    int rows = sample.target().shape().get(0) / signals;
    List<Node> sums = new ArrayList<>();
    for (int signal = 0; signal < signals; signal++) {
      Node estimate = sample.prediction().slice(0, signal * rows, (signal + 1) * rows);
      Node source = sample.target().slice(0, signal * rows, (signal + 1) * rows);
      sums.addAll(List.of(sample.count(source), sample.energy(estimate), sample.energy(source)));
      for (Node value : List.of(estimate, source, estimate.times(source.conj()))) {
        Node sum = sample.sum(value);
        sums.addAll(List.of(sum.map("re(z)"), sum.map("im(z)")));
      }
    }
    return sums;
  }

  @Override
  public double value(double[] totals) {
    return IntStream.range(0, totals.length / SUMS_PER_CHANNEL)
        .mapToObj(channel ->
            Arrays.copyOfRange(
                totals, channel * SUMS_PER_CHANNEL, (channel + 1) * SUMS_PER_CHANNEL))
        .mapToDouble(SiSnrDb::ofChannel)
        .filter(figure -> !Double.isNaN(figure))
        .average()
        .orElse(Double.NaN);
  }

  /** A silent or constant target has no figure; a silent or constant estimate has 0 dB. */
  private static double ofChannel(double[] sums) {
    double count = sums[0];
    Complex estimateSum = new Complex(sums[3], sums[4]);
    Complex sourceSum = new Complex(sums[5], sums[6]);
    double estimateEnergy = sums[1] - Math.pow(estimateSum.abs(), 2) / count;
    double sourceEnergy = sums[2] - Math.pow(sourceSum.abs(), 2) / count;
    if (!(sourceEnergy > ROUNDING * sums[2])) {
      return Double.NaN;
    }
    if (!(estimateEnergy > ROUNDING * sums[1])) {
      return 0;
    }
    Complex overlap =
        new Complex(sums[7], sums[8]).minus(estimateSum.times(sourceSum.conj()).times(1 / count));
    double signal = Math.pow(overlap.abs(), 2) / sourceEnergy;
    double least = ROUNDING * estimateEnergy;
    return Metric.decibels(Math.max(signal, least), Math.max(estimateEnergy - signal, least));
  }

  @Override
  public Goal goal() {
    return Goal.HIGHER;
  }

  @Override
  public Averaging averaging() {
    return Averaging.BY_SAMPLE;
  }
}
