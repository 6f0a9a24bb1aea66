package dev.argand.compiler.run;

import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Sort;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import java.util.List;

/** A merge sort of each line's indices, which keeps equal values in order and allocates nothing. */
final class SortTask implements Task {
  private final Sort sort;
  private final Axes lines;
  private final int length;
  private final int stride;

  SortTask(Sort sort) {
    this.sort = sort;
    lines = Axes.of(sort.space().with(sort.axis(), 1), List.of(sort.keys(), sort.order()));
    length = sort.space().get(sort.axis());
    stride = sort.keys().stride(sort.axis());
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    Plane keys = memory.plane(sort.keys().buffer().region());
    Plane order = memory.plane(sort.order().buffer().region());
    int[] room = memory.integers(2 * length);
    int end = Task.start(lines.count(), partition + 1, partitions);
    for (int line = Task.start(lines.count(), partition, partitions); line < end; line++) {
      int sorted = sort(keys, memory.address(sort.keys()) + lines.offset(0, line), room);
      int first = memory.address(sort.order()) + lines.offset(1, line);
      for (int at = 0; at < length; at++) {
        order.set(first + at * sort.order().stride(sort.axis()), room[sorted + at]);
      }
    }
  }

  /**
   * Merges ever longer runs from one half of the room into the other; returns the last half's
   * start.
   */
  private int sort(Plane keys, int origin, int[] room) {
    for (int at = 0; at < length; at++) {
      room[at] = at;
    }
    int from = 0;
    for (int width = 1; width < length; width *= 2, from = length - from) {
      for (int start = 0; start < length; start += 2 * width) {
        int left = from + start;
        int middle = from + Math.min(start + width, length);
        int end = from + Math.min(start + 2 * width, length);
        for (int right = middle, to = length - from + start; left < middle || right < end; to++) {
          boolean takesRight =
              left == middle
                  || (right < end
                      && isBefore(
                          keys.get(origin + room[right] * stride),
                          keys.get(origin + room[left] * stride)));
          room[to] = room[takesRight ? right++ : left++];
        }
      }
    }
    return from;
  }

  private static boolean isBefore(double a, double b) {
    return a < b || (Double.isNaN(b) && !Double.isNaN(a));
  }
}
