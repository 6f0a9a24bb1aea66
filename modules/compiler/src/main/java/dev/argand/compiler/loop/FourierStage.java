package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import dev.argand.core.graph.Primitive;
import java.util.List;
import java.util.Optional;

/**
 * A Fourier transform of one stage along an axis of its space. A real plane and its imaginary one
 * have the same strides.
 *
 * @param space the entries of one sample, then the samples
 * @param sums the axis, direction, origins and scale
 * @param reads the source's real and imaginary plane
 * @param writes the target's, which do not overlap them
 */
public record FourierStage(
    Shape space, Primitive.Fourier sums, List<Access> reads, List<Access> writes)
    implements Statement {
  /** The length of a line. */
  public int length() {
    return space.get(sums.axis());
  }

  /** All other axes, each with the source's stride and then the target's. */
  public Axes lines() {
    return Axes.of(space.with(sums.axis(), 1), List.of(reads.getFirst(), writes.getFirst()));
  }

  /** One of the {@link #lines} along which enough lie side by side to fill the lanes. */
  public static Optional<Axes.Axis> neighbours(Axes lines, int lanes) {
    return lines.list().stream()
        .filter(axis -> axis.size() >= lanes && axis.stride(0) == 1 && axis.stride(1) == 1)
        .findFirst();
  }

  @Override
  public int cost() {
    return 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(length()));
  }

  @Override
  public boolean sumsSamples() {
    return false;
  }

  @Override
  public FourierStage forSamples(int samples) {
    return new FourierStage(space.with(space.rank() - 1, samples), sums, reads, writes);
  }
}
