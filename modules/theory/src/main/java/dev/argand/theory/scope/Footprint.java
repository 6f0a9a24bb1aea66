package dev.argand.theory.scope;

import com.google.common.collect.Streams;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Bounds on how a value depends on the input's positions, whatever the weights and widths.
 *
 * @param axes the bounds along each spatial axis
 * @param order how it depends on the phases of two lone samples that no filter sees together: not
 *     at all (0), as a sum of terms that are affine in one sample (1), or in any way (2)
 */
public record Footprint(List<Axis> axes, int order) {
  private static final int ANY_ORDER = 2;

  /**
   * The bounds along one axis.
   *
   * @param reads the offsets that may be read
   * @param stride how many inputs lie between its positions
   * @param run the most neighbours in a row that a nonlinear step reads
   * @param extent the most positions that a nonlinear step spans, holes included
   * @param coherent the distances between inputs that are read together before a phase is discarded
   * @param wraps whether it reads around the ends
   */
  public record Axis(
      Offsets reads, int stride, int run, int extent, Offsets coherent, boolean wraps) {
    Axis filtered(Offsets taps, int step, boolean circular) {
      return new Axis(
          reads.plus(taps),
          Math.multiplyExact(stride, step),
          run,
          extent,
          coherent,
          wraps || circular);
    }

    private Axis or(Axis other) {
      return new Axis(
          reads.or(other.reads),
          stride,
          Math.max(run, other.run),
          Math.max(extent, other.extent),
          coherent.or(other.coherent),
          wraps || other.wraps);
    }

    private Axis mixed() {
      return new Axis(reads, stride, reads.run(), reads.extent(), coherent, wraps);
    }

    private Axis withoutPhase() {
      return new Axis(reads, stride, run, extent, coherent.or(reads.differences()), wraps);
    }
  }

  /** The footprint of a value of a trace; empty if it may read any distance. */
  public static Optional<Footprint> of(Trace trace, Node value) {
    return new Footprints(trace, value).of(value);
  }

  static Footprint ofInput(int rank) {
    return new Footprint(
        Collections.nCopies(rank, new Axis(Offsets.HERE, 1, 1, 1, Offsets.HERE, false)), 1);
  }

  /** A span along an axis of this size that cannot be exceeded (Lemmas 1 and 2). */
  public int spanLimit(int axis, int size) {
    Axis along = axes.get(axis);
    boolean runsMeetAroundTheRing = along.wraps && along.extent >= size;
    int limit = runsMeetAroundTheRing ? size : along.run;
    if (order >= ANY_ORDER || (along.wraps && size < 2 * (along.coherent.last() + 1))) {
      return limit;
    }
    return IntStream.range(1, limit)
        .filter(distance -> !along.coherent.contains(distance))
        .findFirst()
        .orElse(limit);
  }

  /**
   * That of a sum with another value.
   *
   * @throws ArithmeticException if their positions do not lie on one grid
   */
  Footprint plus(Footprint other) {
    if (!strides().equals(other.strides())) {
      throw new ArithmeticException("strides of " + strides() + " and " + other.strides());
    }
    return new Footprint(
        Streams.zip(axes.stream(), other.axes.stream(), Axis::or).toList(),
        Math.max(order, other.order));
  }

  Footprint times(Footprint other) {
    return plus(other).each(Axis::mixed, Math.min(ANY_ORDER, order + other.order));
  }

  /** That of any function of the value. */
  Footprint nonlinear() {
    return each(Axis::mixed, order == 0 ? 0 : ANY_ORDER);
  }

  /** This footprint, for a value that is known to ignore the input's overall phase. */
  Footprint withoutPhase() {
    return order == 0 ? this : each(Axis::withoutPhase, 0);
  }

  private List<Integer> strides() {
    return axes.stream().map(Axis::stride).toList();
  }

  private Footprint each(UnaryOperator<Axis> change, int newOrder) {
    return new Footprint(axes.stream().map(change).toList(), newOrder);
  }
}
