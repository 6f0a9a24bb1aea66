package dev.argand.plugin.layers.fourier;

import static dev.argand.core.spec.LayerSpecs.SpectralConvSpec.MODES;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs.KernelSpec;
import dev.argand.plugin.layers.sampling.SpatialAxes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The layer of a Fourier neural operator: a learned matrix on each of the lowest frequencies. */
public final class SpectralConv extends AbstractPlugin implements Layer {

  public SpectralConv() {
    super(
        "spectral-conv",
        "A learned matrix on each of the lowest frequencies",
        KernelSpec.CHANNELS,
        MODES);
  }

  /**
   * The frequencies kept along one axis.
   *
   * @param highest the largest of them
   * @param oneSided whether the negative ones are left out, being conjugates of the others
   */
  private record Band(int highest, boolean oneSided) {
    int negatives() {
      return oneSided ? 0 : highest;
    }

    int count() {
      return negatives() + highest + 1;
    }

    /** The part that a grid of this size tells apart. */
    Band on(int length) {
      return isMasked() ? this : new Band(Math.min(highest, (length - 1) / 2), oneSided);
    }

    /** A graph for any size keeps a narrow band whole, and zeroes what a coarse grid lacks. */
    boolean isMasked() {
      return Node.isForAnySize() && count() <= Dft.FEW;
    }

    Node mask(int length) {
      Node frequencies = Node.range(count()).minus(Node.constant(negatives()));
      return Node.map(
          "where(2 * abs(k) < n, 1, 0)", Map.of("k", frequencies, "n", Node.constant(length)));
    }
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    int rank = SpatialAxes.spatial(x).length;
    List<Band> bands = new ArrayList<>();
    for (int modes : context.perAxis(MODES)) {
      bands.add(new Band(modes - 1, x.domain() == Domain.REAL && bands.size() == rank - 1));
    }
    int inputs = x.shape().get(0);
    Node weight =
        context.parameter(
            "weight",
            Shape.of(bands.stream().map(Band::count).toList())
                .prepend(context.get(KernelSpec.CHANNELS), inputs),
            Domain.COMPLEX,
            Initializer.uniform(1 / Math.sqrt(inputs)));

    Node spectrum = x;
    for (int axis = rank; axis > 0; axis--) {
      int length = x.shape().get(axis);
      Band band = bands.get(axis - 1).on(length);
      weight =
          weight.stride(
              axis + 1, bands.get(axis - 1).negatives() - band.negatives(), band.count(), 1);
      spectrum =
          new Dft(length, -1, 0, band.negatives(), 1.0 / length)
              .along(spectrum, axis, band.count());
      if (band.isMasked()) {
        spectrum = spectrum.times(band.mask(length).withRank(rank + 1 - axis));
      }
    }
    // With the frequencies first, the gradient at each is a matrix of its own.
    Node matrices =
        weight.permute(IntStream.range(0, rank + 2).map(axis -> (axis + 2) % (rank + 2)).toArray());
    String modes = "xyz".substring(0, rank);
    Node y = Node.contract("%1$soi,i%1$s->o%1$s".formatted(modes), matrices, spectrum);
    for (int axis = 1; axis <= rank; axis++) {
      int length = x.shape().get(axis);
      Band band = bands.get(axis - 1).on(length);
      Dft inverse = new Dft(length, 1, band.negatives(), 0, 1);
      y =
          band.oneSided()
              ? inverse.realPartAlong(y.times(Node.range(band.count()).map("min(z + 1, 2)")), axis)
              : inverse.along(y, axis, length);
    }
    context.declare(Symmetry.EQUIVARIANT);
    context.declare(Collections.nCopies(rank, Reach.ALL));
    return y;
  }
}
