package dev.argand.plugin.layers.fourier;

import static dev.argand.core.spec.LayerSpecs.SpectralPoolSpec.FACTOR;
import static dev.argand.core.spec.LayerSpecs.SpectralPoolSpec.SIZE;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.plugin.layers.sampling.SpatialAxes;
import java.util.Collections;
import java.util.List;

/** Samples each channel on a coarser grid, after removing the frequencies that it cannot hold. */
public final class SpectralPool extends AbstractPlugin implements Layer {

  public SpectralPool() {
    super("spectral-pool", "Lowers the resolution by keeping the lowest frequencies", FACTOR, SIZE);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    boolean bySize = context.options().isGiven(SIZE);
    if (bySize && context.options().isGiven(FACTOR)) {
      throw new ArgandException("give either 'factor' or 'size'");
    }
    Node y = x;
    int[] space = SpatialAxes.spatial(x);
    for (int axis : space) {
      int length = x.shape().get(axis);
      int size =
          bySize
              ? context.perAxis(SIZE).get(axis - 1)
              : Math.ceilDiv(length, context.perAxis(FACTOR).get(axis - 1));
      if (size > length) {
        throw new ArgandException("the size " + size + " exceeds the input's, " + length);
      }
      y = size == length ? y : resample(y, axis, size);
    }
    context.declare(Collections.nCopies(space.length, Reach.ALL));
    return y;
  }

  private static Node resample(Node x, int axis, int size) {
    int length = x.shape().get(axis);
    if ((long) size * length <= Dft.MATRIX_ENTRIES && !Node.isForAnySize()) {
      return x.multiplyAlong(axis, Node.constant(dirichlet(size, length)));
    }
    int highest = size / 2;
    Node band = new Dft(length, -1, 0, highest, 1.0 / length).byTransform(x, axis, 2 * highest + 1);
    if (size % 2 == 0 || (size > 1 && Node.isForAnySize())) {
      // On a coarse grid of even size the highest frequency and its negative are the same wave.
      Node alias = band.slice(axis, 2 * highest, 2 * highest + 1).times(1 - size % 2);
      Node both = band.slice(axis, 0, 1).plus(alias);
      band = Node.concat(axis, List.of(both, band.slice(axis, 1, size)));
    }
    Dft inverse = new Dft(size, 1, highest, 0, 1);
    Node coarse = inverse.byTransform(band, axis, size);
    return x.domain() == Domain.REAL ? coarse.map("re(z)") : coarse;
  }

  /** Both transforms as one real matrix, which is the cheaper form for a short axis. */
  private static Tensor dirichlet(int size, int length) {
    int frequencies = size / 2 * 2 + 1;
    long period = (long) size * length;
    return Tensor.generateReal(
        Shape.of(size, length),
        at -> {
          long distance = (long) (at / length) * length - (long) (at % length) * size;
          double half =
              Math.PI * Math.IEEEremainder((double) distance, (double) period) / (double) period;
          return (distance == 0 ? frequencies : Math.sin(frequencies * half) / Math.sin(half))
              / length;
        });
  }
}
