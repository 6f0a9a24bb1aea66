package dev.argand.plugin.layers.fourier;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs.FrameSpec;
import dev.argand.core.spec.LayerSpecs.IstftSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The signal whose short-time Fourier transform is nearest to the input, as {@code torch.istft}.
 */
public final class Istft extends AbstractPlugin implements Layer {
  /** PyTorch's limit for the sum of the squared windows at a position. */
  private static final double LEAST_COVER = 1e-11;

  public Istft() {
    super(
        "istft",
        "A signal from its short-time spectra, by overlap-add",
        FrameSpec.SIZE,
        FrameSpec.HOP,
        FrameSpec.WINDOW,
        FrameSpec.CENTER,
        IstftSpec.TYPE,
        IstftSpec.LENGTH);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.FRAMING);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Windowing frames = Windowing.of(context);
    Domain type = context.get(IstftSpec.TYPE);
    Node pieces =
        inverse(spectra(x, frames.bins(type)), frames.size(), type).times(frames.column());
    int count = pieces.shape().get(2);
    int covered = Math.addExact(frames.size(), Math.multiplyExact(frames.hop(), count - 1));
    IndexMap places =
        new IndexMap(
            2,
            List.of(
                new IndexMap.Axis(pieces.shape().get(0), 0, 1),
                new IndexMap.Axis(frames.size(), 1, 1),
                new IndexMap.Axis(count, 1, frames.hop())));
    Node sum =
        Node.scatter(Shape.of(pieces.shape().get(0), covered), List.of(pieces), List.of(places));
    Optional<Integer> asked = context.options().find(IstftSpec.LENGTH);
    int length = asked.orElse(covered - 2 * frames.margin());
    if (length < 1) {
      throw new ArgandException("one centred frame holds no signal; the input needs at least two");
    }
    int kept = Math.min(length, covered - frames.margin());
    context.declare(Symmetry.NONE);
    context.declare(
        x.shape().rank() == 2
            ? List.of(reach(frames, asked))
            : List.of(Reach.ALL, reach(frames, asked)));
    return sum.slice(1, frames.margin(), frames.margin() + kept)
        .times(inverseCover(frames, places, kept))
        .pad(1, 0, length - kept, false);
  }

  /** The input as [channels, frequencies, frames]. */
  private static Node spectra(Node x, int bins) {
    Shape shape = x.shape();
    if (shape.rank() == 2 && shape.get(0) % bins == 0) {
      return x.reshape(Shape.of(shape.get(0) / bins, bins, shape.get(1)));
    }
    if (shape.rank() == 3 && shape.get(1) == bins) {
      return x;
    }
    throw new ArgandException(
        "the input must be [channels, %d, frames] or [channels * %d, frames], not %s; check 'size', and 'type' if the signal is complex"
            .formatted(bins, bins, shape));
  }

  /** Of a real signal's frequencies, each but 0 and size/2 also stands for its negative. */
  private static Node inverse(Node spectra, int size, Domain type) {
    if (type == Domain.COMPLEX) {
      return spectra.ifft(1);
    }
    int bins = spectra.shape().get(1);
    Node copies =
        Node.constant(Tensor.generateReal(Shape.of(bins, 1), k -> 2 * k % size == 0 ? 1 : 2));
    return spectra.times(copies).pad(1, 0, size - bins, false).ifft(1).map("re(z)");
  }

  /** One over the sum of the squared windows at each position of the output. */
  private static Node inverseCover(Windowing frames, IndexMap places, int length) {
    int count = places.axes().getLast().size();
    if (!Node.isForAnySize()) {
      double[] cover = cover(frames, count, length);
      return Node.constant(Tensor.generateReal(Shape.of(length), at -> 1 / cover[at]));
    }
    // The middle repeats, so a few frames show whether any position is uncovered.
    int spare =
        Math.min(count, length / frames.hop()) - 2 * Math.ceilDiv(frames.size(), frames.hop());
    var _ = cover(frames, count - Math.max(0, spare), length - Math.max(0, spare) * frames.hop());
    IndexMap line = new IndexMap(2, places.axes().subList(1, 3));
    Shape covered = Shape.of(1, frames.size() + frames.hop() * (count - 1));
    Node squares = frames.column().map("z^2").broadcastTo(line.shape());
    return Node.scatter(covered, List.of(squares), List.of(line))
        .slice(1, frames.margin(), frames.margin() + length)
        .map("1 / z");
  }

  private static double[] cover(Windowing frames, int count, int length) {
    double[] window = frames.weights();
    double[] cover = new double[length];
    int reaching = Math.min(count, Math.ceilDiv(length + frames.margin(), frames.hop()));
    for (int frame = 0; frame < reaching; frame++) {
      int start = frame * frames.hop() - frames.margin();
      for (int at = Math.max(0, start); at < Math.min(length, start + window.length); at++) {
        cover[at] += window[at - start] * window[at - start];
      }
    }
    if (Arrays.stream(cover).anyMatch(sum -> sum < LEAST_COVER)) {
      throw new ArgandException(
          "the windows leave some positions uncovered; use a smaller 'hop', 'center: true' or another 'window'");
    }
    return cover;
  }

  /** A fixed length does not follow the input's, so no piece can stand for the whole. */
  private static Reach reach(Windowing frames, Optional<Integer> length) {
    int behind = Math.ceilDiv(frames.size() - 1 - frames.margin(), frames.hop());
    return length.isPresent()
        ? Reach.ALL
        : new Reach(behind, Math.ceilDiv(frames.margin(), frames.hop()), 1, frames.hop(), false);
  }
}
