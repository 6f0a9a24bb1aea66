package dev.argand.compiler.run;

import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Lookup;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.ArgandException;
import dev.argand.core.Plane;
import java.util.List;

/** Gathers or adds at indices, each of which is checked first. */
final class LookupTask implements Task {
  private static final int TABLE = 0;
  private static final int INDICES = 1;
  private static final int LIST = 2;

  private final Lookup lookup;
  private final Axes.Axis inner;
  private final Axes outer;

  LookupTask(Lookup lookup) {
    this.lookup = lookup;
    Axes all =
        Axes.of(
            lookup.space().with(0, 1), List.of(lookup.table(), lookup.indices(), lookup.list()));
    inner = all.list().isEmpty() ? new Axes.Axis(1, 0, 0, 0) : all.list().getLast();
    outer = all.without(inner);
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int runs = outer.count();
    if (lookup.direction() == Lookup.Direction.GATHER) {
      move(
          memory,
          Task.start(runs, partition, partitions),
          Task.start(runs, partition + 1, partitions));
    } else if (partition == 0) {
      // Entries may meet in a row, and sums have a fixed order.
      move(memory, 0, runs);
    }
  }

  private void move(WorkerMemory memory, int from, int to) {
    Plane table = memory.plane(lookup.table().buffer());
    Plane indices = memory.plane(lookup.indices().buffer());
    Plane list = memory.plane(lookup.list().buffer());
    boolean gathers = lookup.direction() == Lookup.Direction.GATHER;
    int[] places = memory.integers(inner.size());
    int known = -1;
    for (int run = from; run < to; run++) {
      int firstRow = memory.address(lookup.table()) + outer.offset(TABLE, run);
      int index = memory.address(lookup.indices()) + outer.offset(INDICES, run);
      int entry = memory.address(lookup.list()) + outer.offset(LIST, run);
      // All channels of a table are usually read at the same indices.
      if (index != known) {
        findPlaces(indices, index, places);
        known = index;
      }
      if (gathers && inner.stride(LIST) == 1) {
        table.gather(places, firstRow, list, entry, inner.size());
        continue;
      }
      for (int step = 0; step < inner.size(); step++, entry += inner.stride(LIST)) {
        int place = firstRow + places[step];
        if (gathers) {
          list.set(entry, table.get(place));
        } else {
          table.set(place, table.get(place) + list.get(entry));
        }
      }
    }
  }

  private void findPlaces(Plane indices, int first, int[] places) {
    int rows = lookup.space().get(0);
    int rowStride = lookup.table().stride(0);
    for (int step = 0; step < inner.size(); step++) {
      int row = checked(indices.get(first + step * inner.stride(INDICES)), rows);
      places[step] = row * rowStride + step * inner.stride(TABLE);
    }
  }

  private static int checked(double index, int rows) {
    int row = (int) index;
    if (row != index || row < 0 || row >= rows) {
      throw new ArgandException(
          "the index "
              + (row == index ? Integer.toString(row) : Double.toString(index))
              + " is not a whole number from 0 to "
              + (rows - 1));
    }
    return row;
  }
}
