package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Axes.Axis;
import dev.argand.compiler.loop.Loop;
import dev.argand.core.Shape;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the axis of a loop that lies in the vector lanes. */
final class LaneAxis {
  /** A body that costs no more is sooner done number by number than in a mostly empty vector. */
  private static final int CHEAP = 64;

  /** A body with spaced lanes compiles well up to this cost. */
  private static final int MOST_COST = 320;

  /** A shorter axis is done number by number. */
  private static final int FEWEST = 3;

  private LaneAxis() {}

  /**
   * The longest axis along which all accesses are contiguous or constant, or else one along which
   * some have a stride of 2 or 4. The axes have the loop's loads first, and then its stores.
   */
  static Optional<Axis> of(Loop loop, Axes all, int lanes) {
    // A few numbers pay for vectors if each takes many operations, as in a step of a recurrence.
    if (all.count() <= 2 * lanes && loop.work() <= 8 * lanes) {
      return Optional.empty();
    }
    int fewest = loop.cost() <= CHEAP ? Math.max(FEWEST, lanes / 4) : FEWEST;
    Comparator<Axis> better =
        Comparator.<Axis>comparingInt(axis -> Math.min(axis.size(), 2 * lanes))
            .thenComparingLong(Axis::jump);
    return all.list().stream()
        .filter(axis -> axis.suitsLanes() && axis.size() >= fewest)
        .max(better)
        .or(() -> all.list().stream().filter(axis -> canBeSpaced(loop, axis, lanes)).max(better));
  }

  /**
   * An elementwise loop of at most two vectors as one vector of twice the body; else the same loop.
   * The two halves then overlap in the processor, and need no mask or second call.
   */
  static Loop inOneVector(Loop loop, int lanes) {
    List<Axis> axes = Axes.of(loop.space(), loop.accesses()).list();
    int size = loop.space().size();
    // Number by number, one half would read what the other has already overwritten.
    if (lanes < FEWEST
        || axes.size() != 1
        || !axes.getFirst().suitsLanes()
        || size <= lanes
        || size > 2 * lanes
        || loop.cost() <= CHEAP / 2
        || loop.cost() > MOST_COST / 2 + CHEAP
        || loop.stores().stream().anyMatch(store -> store.mode() != Loop.Mode.SET)) {
      return loop;
    }
    Shape vector = Shape.of(lanes);
    return new Loop(
        vector,
        Stream.of(0, size - lanes)
            .flatMap(first ->
                loop
                    .over(
                        vector,
                        access -> {
                          int step = access.high(loop.space()) > access.offset() ? 1 : 0;
                          return new Access(access.buffer(), access.offset() + step * first, step);
                        })
                    .stores()
                    .stream())
            .toList());
  }

  private static boolean canBeSpaced(Loop loop, Axis axis, int lanes) {
    int loads = loop.reads().size();
    int cost = loop.cost();
    for (int access = 0; access < loads + loop.stores().size(); access++) {
      int stride = axis.stride(access);
      if (stride == 0 || stride == 1) {
        continue;
      }
      // A spaced store that overhung its row would reach too far.
      boolean storable = access < loads || axis.size() >= lanes;
      if ((stride != 2 && stride != 4) || 2 * stride > lanes || !storable) {
        return false;
      }
      cost += 2 * stride;
    }
    return 2 * axis.size() > lanes && cost <= MOST_COST;
  }
}
