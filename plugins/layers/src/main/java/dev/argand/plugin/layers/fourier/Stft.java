package dev.argand.plugin.layers.fourier;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs;
import dev.argand.core.spec.LayerSpecs.FrameSpec;
import dev.argand.core.spec.LayerSpecs.Frequency;
import dev.argand.core.spec.LayerSpecs.StftSpec;
import dev.argand.plugin.layers.shape.Pad;
import java.util.List;
import java.util.Set;

/** The short-time Fourier transform, as {@code torch.stft}. */
public final class Stft extends AbstractPlugin implements Layer {
  public Stft() {
    super(
        "stft",
        "The spectra of overlapping, windowed frames",
        FrameSpec.SIZE,
        FrameSpec.HOP,
        FrameSpec.WINDOW,
        FrameSpec.CENTER,
        StftSpec.PADDING,
        StftSpec.FREQUENCY);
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
    if (x.shape().rank() != 2) {
      throw new ArgandException("the input must be [channels, time], not " + x.shape());
    }
    Windowing frames = Windowing.of(context);
    int size = frames.size();
    Node padded = Pad.extend(x, 1, frames.margin(), frames.margin(), context.get(StftSpec.PADDING));
    if (padded.shape().get(1) < size) {
      throw new ArgandException("the input " + x.shape() + " is shorter than a frame of " + size);
    }
    Node windowed =
        padded
            .windows(List.of(size), List.of(frames.hop()))
            .permute(0, 2, 1)
            .times(frames.column());
    Node spectra = windowed.fft(1).slice(1, 0, frames.bins(x.domain()));
    context.declare(Symmetry.NONE);
    // A reflection about either end reads one position further than the frame would.
    boolean wraps =
        context.get(StftSpec.PADDING) == LayerSpecs.Filling.CIRCULAR && frames.margin() > 0;
    context.declare(
        List.of(
            new Reach(
                frames.margin() == 0 ? 0 : frames.margin() + 1,
                size - Math.max(1, frames.margin()),
                frames.hop(),
                1,
                wraps)));
    Shape shape = spectra.shape();
    return context.get(StftSpec.FREQUENCY) == Frequency.AXIS
        ? spectra
        : spectra.reshape(Shape.of(Math.multiplyExact(shape.get(0), shape.get(1)), shape.get(2)));
  }
}
