package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Axes.Axis;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * An order for the axes of a loop, one of which is cut into whole vectors and a tail.
 *
 * @param lane the axis that lies in the lanes
 * @param vectors that axis, counted in whole vectors; at least one
 * @param axes all axes, with {@code vectors} for {@code lane}, outermost first; at least two
 */
public record LoopNest(Axis lane, Axis vectors, List<Axis> axes) {
  private static final int LONG_ENOUGH = 4;

  /**
   * Orders the axes; {@code mayBeInner} says which other axis could replace a short innermost one.
   */
  public static LoopNest of(Axes all, Axis lane, int lanes, Predicate<Axis> mayBeInner) {
    List<Axis> axes = new ArrayList<>(all.without(lane).list());
    axes.sort(Comparator.comparingLong(Axis::jump).reversed());
    Axis vectors = lane.every(lanes, Math.max(1, lane.size() / lanes));
    boolean swap =
        !axes.isEmpty()
            && vectors.size() < Math.min(LONG_ENOUGH, axes.getLast().size())
            && mayBeInner.test(axes.getLast());
    axes.add(!swap ? axes.size() : vectors.size() == 1 ? 0 : axes.size() - 1, vectors);
    if (axes.size() == 1) {
      axes.addFirst(lane.every(0, 1));
    }
    return new LoopNest(lane, vectors, List.copyOf(axes));
  }

  /**
   * The nest with another innermost axis, if that is one along which a store's vectors overlap.
   * Each would read what the one before has just written, and wait for it.
   */
  LoopNest withStoresApart(int store, int lanes, Predicate<Axis> mayBeInner) {
    Predicate<Axis> overlaps = axis -> axis.stride(store) > 0 && axis.stride(store) < lanes;
    if (lane.size() >= lanes || lane.stride(store) == 0 || !overlaps.test(inner())) {
      return this;
    }
    List<Axis> order = new ArrayList<>(axes);
    axes.stream()
        .filter(axis -> axis.size() >= 2 * LONG_ENOUGH)
        .filter(overlaps.negate().and(mayBeInner))
        .max(Comparator.comparingInt(Axis::size))
        .ifPresent(
            apart -> Collections.rotate(order.subList(order.indexOf(apart), order.size()), -1));
    return new LoopNest(lane, vectors, List.copyOf(order));
  }

  /** How far apart an access has the lanes of a vector; 1 if it has no vector. */
  int spacing(int access) {
    boolean scalar = vectors.stride(access) == lane.stride(access);
    return scalar ? 1 : lane.stride(access);
  }

  public Axis inner() {
    return axes.getLast();
  }

  public Axis rows() {
    return axes.get(axes.size() - 2);
  }
}
