package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Axes;
import java.util.stream.IntStream;

/**
 * The N columns of a product, as vectors in groups of the size that the micro-kernel takes.
 *
 * <p>Columns lie in contiguous runs, such as the rows of an image. No vector is masked: the last
 * one of a run steps back until it fits, and so overlaps the one before. A kernel that adds to the
 * result reads all old values of a group before it writes any, so an overlap is harmless within a
 * group and only there. A group is therefore filled up with repeats rather than end between the
 * two.
 */
final class ColumnGroups {
  private final int groupSize;
  private final IntStream.Builder offsets = IntStream.builder();
  private int vectors;
  private int lastRight;
  private int lastResult;

  private ColumnGroups(int groupSize) {
    this.groupSize = groupSize;
  }

  /** For each vector, its offset in the right factor and then in the result. */
  static int[] offsets(Axes columns, int lanes, int groupSize) {
    ColumnGroups groups = new ColumnGroups(groupSize);
    Axes.Axis run = columns.list().getLast();
    int[] rights = columns.without(run).offsets(0);
    int[] results = columns.without(run).offsets(1);
    int lastStart = run.size() - lanes;
    for (int line = 0; line < rights.length; line++) {
      for (int start = 0; start < run.size(); start += lanes) {
        boolean willBeOverlapped = start < lastStart && start + lanes > lastStart;
        if (willBeOverlapped && groups.roomInGroup() == 1) {
          groups.repeatLast();
        }
        int fitted = Math.min(start, lastStart);
        groups.add(rights[line] + fitted, results[line] + fitted);
      }
    }
    while (groups.roomInGroup() < groupSize) {
      groups.repeatLast();
    }
    return groups.offsets.build().toArray();
  }

  private int roomInGroup() {
    return groupSize - vectors % groupSize;
  }

  private void add(int right, int result) {
    offsets.add(right).add(result);
    lastRight = right;
    lastResult = result;
    vectors++;
  }

  private void repeatLast() {
    add(lastRight, lastResult);
  }
}
