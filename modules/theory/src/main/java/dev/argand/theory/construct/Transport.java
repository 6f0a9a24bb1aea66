package dev.argand.theory.construct;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.theory.construct.Built.Deviation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The two steps of the proof that narrow convolutional networks are universal, as networks of ReLU
 * blocks with one channel and a kernel of 2. The weights are in double precision, and the networks
 * should run in it.
 */
public final class Transport {
  private static final int MOST_VALUES = 48;

  /** The kind of block to build with. */
  public enum Kind {
    /** x + f(x). */
    RESIDUAL,
    /** The flow of x′ = f(x). */
    FLOW
  }

  private final Moves moves;
  private final int count;
  private final int axes;

  /** For each value, its place in the order of all values; equal values share one. */
  private int[] ranks;

  private Transport(Kind kind, Shape space, double[] values) {
    this.moves = new Moves(kind, space, values);
    this.count = values.length;
    this.axes = space.rank();
    this.ranks = ranked(Comparator.comparingDouble(at -> values[at] + 0.0));
  }

  /**
   * Coordinate zooming: a network that applies to every entry the increasing piecewise-linear map
   * through the knots, with slope 1 beyond them.
   *
   * @param space the sizes of the field's axes
   * @param from where the knots are, in increasing order
   * @param to where they go, in increasing order
   */
  public static Network zoom(
      Registry registry, Kind kind, Shape space, List<Double> from, List<Double> to) {
    if (from.isEmpty() || from.size() != to.size() || !increases(from) || !increases(to)) {
      throw new ArgandException(
          "zooming needs equally many finite knots and targets, each strictly increasing");
    }
    Moves moves = new Moves(kind, space, new double[0]);
    moves.zoom(from, to);
    return moves.network(registry);
  }

  private static boolean increases(List<Double> values) {
    return values.stream().allMatch(Double::isFinite)
        && Comparators.isInStrictOrder(values, Double::compare);
  }

  /**
   * Point matching: a network that sends each point to its target. No point may be a shift of
   * another, or of itself.
   *
   * @param points real fields [n, 1, *space], each of at least 3 entries
   * @param targets of the same shape
   * @param tolerance the error allowed; a flow cannot make two values exactly equal
   */
  public static Network match(
      Registry registry, Kind kind, Tensor points, Tensor targets, double tolerance) {
    Deviation.checkTolerance(tolerance);
    Shape shape = points.shape();
    if (shape.rank() < 3
        || shape.get(1) != 1
        || !shape.equals(targets.shape())
        || !isFiniteAndReal(points)
        || !isFiniteAndReal(targets)) {
      throw new ArgandException(
          "points and targets must be finite, real and of one shape [n, 1, *space], not "
              + points.shape()
              + " and "
              + targets.shape());
    }
    if (shape.from(2).size() < 3 || points.size() == 0 || points.size() > MOST_VALUES) {
      throw new ArgandException(
          "each point needs at least 3 entries, and all together may have "
              + MOST_VALUES
              + " at most");
    }
    Transport transport = new Transport(kind, shape.from(2), points.toDoubles());
    transport.separate();
    transport.deliver(targets, tolerance);
    return transport.moves.network(registry);
  }

  private static boolean isFiniteAndReal(Tensor tensor) {
    return tensor.domain() == Domain.REAL
        && Arrays.stream(tensor.toDoubles()).allMatch(Double::isFinite);
  }

  private int[] ranked(Comparator<Integer> order) {
    List<Integer> sorted = IntStream.range(0, count).boxed().sorted(order).toList();
    int[] places = new int[count];
    for (int index = 1; index < count; index++) {
      int previous = sorted.get(index - 1);
      places[sorted.get(index)] =
          places[previous] + (order.compare(previous, sorted.get(index)) == 0 ? 0 : 1);
    }
    return places;
  }

  private int distinct() {
    return Arrays.stream(ranks).max().orElse(0) + 1;
  }

  /** So small that adding this much of a neighbour keeps values a whole rank apart in order. */
  private double nudge() {
    return 1.0 / (8 * count);
  }

  /** Makes all values differ: equal values with different neighbours drift apart. */
  private void separate() {
    for (int round = 0, idle = 0; distinct() < count; round++) {
      int axis = round % axes;
      int[] old = ranks;
      int[] refined =
          ranked(
              Comparator.<Integer>comparingInt(at -> old[at])
                  .thenComparingInt(at -> old[moves.neighbour(at, axis)]));
      if (!Arrays.equals(refined, old)) {
        gather(IntStream.range(0, distinct()).asDoubleStream().toArray());
        moves.mix(axis, nudge());
        ranks = refined;
        idle = 0;
      } else if (++idle == axes) {
        throw new ArgandException(
            "the points are not shift-distinct: one is a shift of another, or of itself");
      }
    }
  }

  /**
   * Sorts the values into the order of their targets by swapping neighbours in rank, then zooms.
   */
  private void deliver(Tensor targets, double tolerance) {
    int[] start = ranks;
    int[] wanted =
        ranked(
            Comparator.<Integer>comparingDouble(at -> targets.re(at) + 0.0)
                .thenComparingInt(at -> start[at]));
    for (int round = 0; !Arrays.equals(ranks, wanted); round++) {
      swap(wanted, round / 2 % axes, round % 2 == 0 ? 1 : -1);
    }
    double[] places = new double[count];
    Arrays.setAll(places, rank -> targets.re(holder(rank)));
    for (int rank = 1; rank < count; rank++) {
      places[rank] = Math.max(places[rank], places[rank - 1] + tolerance / (2 * count));
    }
    gather(places);
  }

  private int holder(int rank) {
    return Ints.indexOf(ranks, rank);
  }

  /**
   * Brings wrongly ordered pairs close together, where the order of their neighbours swaps them.
   */
  private void swap(int[] wanted, int axis, int sign) {
    double[] places = IntStream.range(0, count).asDoubleStream().toArray();
    Map<Integer, Integer> partners = new HashMap<>();
    Map<Integer, Integer> apart = new HashMap<>();
    for (int rank = 0; rank + 1 < count; rank++) {
      int lower = holder(rank);
      int upper = holder(rank + 1);
      int pushesLower = moves.neighbour(lower, axis);
      int pushesUpper = moves.neighbour(upper, axis);
      // Neighbours that are themselves brought together push too evenly.
      boolean blocked =
          partners.getOrDefault(pushesLower, -1) == pushesUpper
              || apart.getOrDefault(lower, -1) == upper
              || (pushesLower == upper && pushesUpper == lower)
              || pushesLower == lower;
      if (wanted[lower] > wanted[upper]
          && sign * (ranks[pushesLower] - ranks[pushesUpper]) > 0
          && !blocked
          && !partners.containsKey(lower)) {
        places[rank] = rank + 0.5 - nudge() / 8;
        places[rank + 1] = rank + 0.5 + nudge() / 8;
        partners.putAll(Map.of(lower, upper, upper, lower));
        apart.putAll(Map.of(pushesLower, pushesUpper, pushesUpper, pushesLower));
      }
    }
    if (!partners.isEmpty()) {
      gather(places);
      moves.mix(axis, sign * nudge());
      int[] old = ranks;
      ranks = IntStream.range(0, count).map(at -> old[partners.getOrDefault(at, at)]).toArray();
    }
  }

  /** Zooms the values of each rank to its place, contracting around each so that rounding fades. */
  private void gather(double[] places) {
    double[] low = new double[places.length];
    double[] high = new double[places.length];
    Arrays.fill(low, Double.POSITIVE_INFINITY);
    Arrays.fill(high, Double.NEGATIVE_INFINITY);
    for (int at = 0; at < count; at++) {
      low[ranks[at]] = Math.min(low[ranks[at]], moves.value(at));
      high[ranks[at]] = Math.max(high[ranks[at]], moves.value(at));
    }
    List<Double> from = new ArrayList<>();
    List<Double> to = new ArrayList<>();
    for (int rank = 0; rank < places.length; rank++) {
      double margin = 1;
      double room = low[rank] < high[rank] ? nudge() / 16 : 1;
      for (int gap = Math.max(1, rank); gap <= Math.min(rank + 1, places.length - 1); gap++) {
        margin = Math.min(margin, (low[gap] - high[gap - 1]) / 4);
        room = Math.min(room, (places[gap] - places[gap - 1]) / 4);
      }
      room = Math.min(room, margin / 2);
      from.addAll(List.of(low[rank] - margin, high[rank] + margin));
      to.addAll(List.of(places[rank] - room, places[rank] + room));
    }
    if (!increases(from) || !increases(to)) {
      throw new ArgandException(
          "some values or targets lie too close together for double precision");
    }
    moves.zoom(from, to);
  }
}
