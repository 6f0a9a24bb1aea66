package dev.argand.compiler.run;

import static dev.argand.compiler.loop.Lookup.INDICES;
import static dev.argand.compiler.loop.Lookup.LIST;
import static dev.argand.compiler.loop.Lookup.TABLE;

import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Lookup;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;

/** Gathers or adds at indices, each of which is checked first. */
final class LookupTask implements Task {
  private final Lookup lookup;
  private final Axes.Axis inner;
  private final Axes outer;

  LookupTask(Lookup lookup) {
    this.lookup = lookup;
    Axes all = lookup.entries();
    inner = all.list().isEmpty() ? new Axes.Axis(1, 0, 0, 0) : all.list().getLast();
    outer = all.without(inner);
  }

  @Override
  public int grains() {
    return lookup.grains(outer.count());
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int runs = outer.count();
    move(
        memory,
        lookup.start(runs, partition, partitions),
        lookup.start(runs, partition + 1, partitions));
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
    for (int step = 0; step < inner.size(); step++) {
      double index = indices.get(first + step * inner.stride(INDICES));
      places[step] = lookup.offsetOfRow(index) + step * inner.stride(TABLE);
    }
  }
}
