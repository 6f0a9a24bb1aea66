package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes.Axis;
import dev.argand.compiler.loop.Loop;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Finds axes along which threads can divide a loop without writing to the same place. */
final class ParallelAxes {
  /**
   * An outer axis of this size divides evenly enough, and gives each thread one block of memory.
   */
  private static final int AMPLE = 8 * Runtime.getRuntime().availableProcessors();

  private ParallelAxes() {}

  /** The indices in the nest of at most two such axes, the outer first. */
  static int[] of(Loop loop, LoopNest nest, int firstStore) {
    List<Integer> longestFirst =
        IntStream.range(0, nest.axes().size())
            .filter(index -> nest.axes().get(index).size() > 1)
            .filter(index ->
                IntStream.range(0, loop.stores().size())
                    .allMatch(
                        store -> separates(loop, store, nest.axes().get(index), firstStore, nest)))
            .boxed()
            .sorted(
                Comparator.comparingInt(index -> -Math.min(AMPLE, nest.axes().get(index).size())))
            .toList();
    boolean oneIsEnough =
        !longestFirst.isEmpty() && nest.axes().get(longestFirst.getFirst()).size() >= AMPLE;
    return longestFirst.stream()
        .limit(oneIsEnough ? 1 : 2)
        .mapToInt(index -> index)
        .sorted()
        .toArray();
  }

  private static boolean separates(Loop loop, int index, Axis axis, int firstStore, LoopNest nest) {
    Loop.Store store = loop.stores().get(index);
    int stride = Math.abs(axis.stride(firstStore + index));
    int spacing = nest.spacing(firstStore + index);
    if ((store.mode() == Loop.Mode.SET && spacing == 1) || stride == 0) {
      return stride != 0;
    }
    // Sums may overlap, as the windows of a pooling do, and spaced lanes write back what lies
    // between them. So all else must fit within one stride.
    Access target = store.target();
    int span = target.high(loop.space()) - target.low(loop.space());
    int covered =
        axis.equals(nest.vectors())
            ? spacing * nest.lane().size() - stride
            : (axis.size() - 1) * stride;
    return loop.writes().stream()
        .filter(other -> other.buffer().equals(target.buffer()))
        .mapToInt(other -> Math.abs(other.offset() - target.offset()))
        .allMatch(distance -> distance > span || distance + span - covered < stride);
  }
}
