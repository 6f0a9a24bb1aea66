package dev.argand.train.builtin.loss;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Option;
import dev.argand.core.spec.LayerSpecs;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The multi-resolution STFT loss: the mean, over several frame sizes, of the relative error of the
 * moduli plus the mean error of their logarithms.
 */
public final class SpectralLoss extends AbstractPlugin implements Loss {
  public static final Option<List<Integer>> SIZES =
      Option.integer("spectral-sizes", 4, 1 << 20)
          .list()
          .where(sizes -> !sizes.isEmpty(), "at least one size")
          .orElse(List.of(128, 256, 512));

  /** The target has a peak of 1, and the floor keeps the logarithm of silence finite. */
  private static final String MODULUS = "sqrt(max(abs(z)^2, 1e-7))";

  public SpectralLoss() {
    super("spectral", "The error of the spectrograms' moduli, at several resolutions", SIZES);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Terms terms(Sample sample) {
    if (sample.target().shape().rank() != 2) {
      throw new ArgandException(
          "spectral needs an output of [channels, time], not " + sample.target().shape());
    }
    Node target = counted(sample, sample.target());
    Node peak = Peaks.ofAll(target);
    Node prediction = counted(sample, sample.prediction()).over(peak);
    Node source = target.over(peak);
    Node length =
        sample.mask().map(Node::sumAll).orElseGet(() -> Node.constant(target.shape().get(1)));
    List<Integer> sizes = sample.get(SIZES);
    Node total =
        sizes.stream()
            .map(size -> distance(moduli(prediction, size), moduli(source, size), length, size / 4))
            .reduce(Node::plus)
            .orElseThrow();
    // Nothing is relative to a silent target, so it does not count.
    Node counts = source.map("abs(z)^2").sumAll().map("where(z <= 0, 0, 1)");
    return new Terms(total.times(counts).times(1.0 / sizes.size()), counts);
  }

  /** The positions that count, moved to the front so that the frames start where they do. */
  private static Node counted(Sample sample, Node value) {
    return sample
        .mask()
        .map(mask -> sample.masked(value, 0).gather(1, mask.map("-z").sortOrder(1)))
        .orElse(value);
  }

  /** [channels, frequencies, frames], for centred Hann windows and zeros past the ends. */
  private static Node moduli(Node signal, int size) {
    Node window =
        Node.constant(
            Tensor.generateReal(
                Shape.of(size, 1), at -> LayerSpecs.Window.HANN.at((double) at / size)));
    Node frames =
        signal.pad(1, size / 2, size - size / 2, false).windows(List.of(size), List.of(size / 4));
    Node spectra = frames.permute(0, 2, 1).times(window).fft(1);
    return spectra.slice(1, 0, signal.domain() == Domain.REAL ? size / 2 + 1 : size).map(MODULUS);
  }

  private static Node distance(Node found, Node wanted, Node length, int hop) {
    Node centres = Node.range(wanted.shape().get(2)).times(hop);
    Node within =
        Node.map("where(centre <= length, 1, 0)", Map.of("centre", centres, "length", length));
    UnaryOperator<Node> sum = entries -> entries.times(within).sumAll();
    Node convergence =
        RelativeL2Loss.rootOfRatio(
            sum.apply(found.minus(wanted).map("z^2")), sum.apply(wanted.map("z^2")));
    Node logarithms = sum.apply(found.over(wanted).map("abs(log(abs(z)))"));
    return convergence.plus(
        logarithms.over(within.sumAll().times(wanted.shape().with(2, 1).size())));
  }
}
