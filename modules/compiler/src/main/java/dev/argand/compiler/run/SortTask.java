package dev.argand.compiler.run;

import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Sort;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import java.util.Arrays;
import java.util.List;

/**
 * Sorts each line's indices, keeps equal values in order and allocates nothing. On real data a
 * processor guesses half of all comparisons wrong, so each method avoids branching on them.
 */
final class SortTask implements Task {
  /** Up to this length, comparing all pairs is fastest; and so many are quickly kept in order. */
  private static final int FEW = 16;

  private final Sort sort;
  private final Axes.Axis inner;
  private final Axes outer;
  private final int length;
  private final int stride;
  private final int first;
  private final int last;

  SortTask(Sort sort) {
    this.sort = sort;
    Axes lines = Axes.of(sort.space().with(sort.axis(), 1), List.of(sort.keys(), sort.order()));
    inner = lines.list().isEmpty() ? new Axes.Axis(1, 0, 0) : lines.list().getLast();
    outer = lines.without(inner);
    length = sort.space().get(sort.axis());
    stride = sort.keys().stride(sort.axis());
    first = sort.ranks().lowerEndpoint();
    last = sort.ranks().upperEndpoint();
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int lines = outer.count() * inner.size();
    int end = Task.start(lines, partition + 1, partitions);
    for (int line = Task.start(lines, partition, partitions); line < end; ) {
      int run = line / inner.size();
      int keys = memory.address(sort.keys()) + outer.offset(0, run);
      int order = memory.address(sort.order()) + outer.offset(1, run);
      for (int at = line % inner.size(); at < inner.size() && line < end; at++, line++) {
        sortLine(memory, keys + at * inner.stride(0), order + at * inner.stride(1));
      }
    }
  }

  private void sortLine(WorkerMemory memory, int origin, int target) {
    Plane values = memory.plane(sort.keys().buffer());
    Plane order = memory.plane(sort.order().buffer());
    int[] room = memory.integers(2 * length);
    long[] keys = memory.longs(length);
    int sorted = 0;
    if (length > FEW && first >= length - FEW) {
      keepLargest(values, origin, keys, room);
    } else {
      for (int at = 0; at < length; at++) {
        keys[at] = key(values.get(origin + at * stride));
      }
      sorted = length <= FEW ? rank(keys, room) : merge(keys, room);
    }
    for (int at = first, step = sort.order().stride(sort.axis()); at <= last; at++) {
      order.set(target + at * step, room[sorted + at]);
    }
  }

  /** An integer in the same order as the values, with both zeros equal and NaN last. */
  private static long key(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }

  /** Counts the keys that come before each; returns where the indices start in the room. */
  private int rank(long[] keys, int[] room) {
    for (int at = 0; at < length; at++) {
      long key = keys[at];
      int rank = at;
      for (int before = 0; before < at; before++) {
        int isLarger = isLess(key, keys[before]);
        room[before] += isLarger;
        rank -= isLarger;
      }
      room[at] = rank;
    }
    for (int at = 0; at < length; at++) {
      room[length + room[at]] = at;
    }
    return length;
  }

  /** 1 or 0, from the sign of the difference, corrected where that overflows. */
  private static int isLess(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }

  /** Fills the ranks from {@code first} on. Most values are below all those that are kept. */
  private void keepLargest(Plane values, int origin, long[] keys, int[] room) {
    Arrays.fill(keys, first, length, Long.MIN_VALUE);
    double least = Double.NEGATIVE_INFINITY;
    for (int at = 0, place = origin; at < length; at++, place += stride) {
      double value = values.get(place);
      if (value < least) {
        continue;
      }
      long key = key(value);
      int rank = first;
      for (; rank + 1 < length && keys[rank + 1] <= key; rank++) {
        keys[rank] = keys[rank + 1];
        room[rank] = room[rank + 1];
      }
      if (rank > first || keys[rank] <= key) {
        keys[rank] = key;
        room[rank] = at;
      }
      least = at + 1 < length - first ? least : values.get(origin + room[first] * stride);
    }
  }

  /** Merges ever longer runs from one half of the room into the other; returns the last half. */
  private int merge(long[] keys, int[] room) {
    for (int at = 0; at < length; at++) {
      room[at] = at;
    }
    int from = 0;
    for (int width = 1; width < length; width *= 2, from = length - from) {
      for (int start = 0; start < length; start += 2 * width) {
        int left = from + start;
        int middle = from + Math.min(start + width, length);
        int right = middle;
        int end = from + Math.min(start + 2 * width, length);
        int to = length - from + start;
        while (left < middle && right < end) {
          int takesRight = isLess(keys[room[right]], keys[room[left]]);
          room[to++] = room[left + takesRight * (right - left)];
          right += takesRight;
          left += 1 - takesRight;
        }
        System.arraycopy(room, left < middle ? left : right, room, to, middle - left + end - right);
      }
    }
    return from;
  }
}
