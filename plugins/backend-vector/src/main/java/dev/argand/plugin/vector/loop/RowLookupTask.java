package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Lookup;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a lookup in which each index names a contiguous row, as that of an embedding does. */
public final class RowLookupTask implements Task {
  private static final int ROWS_PER_CALL = 256;
  private static final int[] NO_TABLE = {};

  private final Lookup lookup;
  private final int length;
  private final int lanes;

  /** For each row, its offset in the table besides what the index adds, and in the other two. */
  private final int[] inTable;

  private final int[] inIndices;
  private final int[] inList;

  private final Kernel byVectors;
  private final Kernel byNumbers;

  private RowLookupTask(Lookup lookup, Axes entries, Axes.Axis row, Species species) {
    this.lookup = lookup;
    length = row.size();
    lanes = species.lanes();
    Axes rows = entries.without(row);
    inTable = rows.offsets(Lookup.TABLE);
    inIndices = rows.offsets(Lookup.INDICES);
    inList = rows.offsets(Lookup.LIST);
    byVectors = KernelCache.of(new RowLookupSpec(species, lookup.direction()));
    byNumbers =
        length % lanes == 0
            ? byVectors
            : KernelCache.of(new RowLookupSpec(species.scalar(), lookup.direction()));
  }

  /** The task, if the rows fill a vector. */
  public static Optional<Task> of(Lookup lookup, Species species) {
    Axes entries = lookup.entries();
    return entries.list().stream()
        .filter(axis -> axis.size() >= species.lanes() && axis.stride(Lookup.INDICES) == 0)
        .filter(axis -> axis.stride(Lookup.TABLE) == 1 && axis.stride(Lookup.LIST) == 1)
        .findFirst()
        .map(row -> new RowLookupTask(lookup, entries, row, species));
  }

  @Override
  public List<String> kernels() {
    return Kernel.names(Stream.of(byVectors, byNumbers));
  }

  @Override
  public int grains() {
    return lookup.grains(inList.length);
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int end = lookup.start(inList.length, partition + 1, partitions);
    for (int from = lookup.start(inList.length, partition, partitions);
        from < end;
        from += ROWS_PER_CALL) {
      move(memory, from, Math.min(ROWS_PER_CALL, end - from));
    }
  }

  private void move(WorkerMemory memory, int from, int rows) {
    int[] call = memory.integers(RowLookupSpec.STARTS + 2 * rows);
    Plane indices = memory.plane(lookup.indices().buffer());
    int firstIndex = memory.address(lookup.indices());
    int tableStart = memory.address(lookup.table());
    int listStart = memory.address(lookup.list());
    for (int row = from, at = RowLookupSpec.STARTS; row < from + rows; row++) {
      call[at++] =
          tableStart + inTable[row] + lookup.offsetOfRow(indices.get(firstIndex + inIndices[row]));
      call[at++] = listStart + inList[row];
    }
    call[RowLookupSpec.ROWS] = rows;
    move(byVectors, 0, length / lanes, call, memory);
    if (length % lanes > 0) {
      move(byNumbers, length / lanes * lanes, length % lanes, call, memory);
    }
  }

  private void move(Kernel kernel, int column, int vectors, int[] call, WorkerMemory memory) {
    call[RowLookupSpec.COLUMN] = column;
    call[RowLookupSpec.VECTORS] = vectors;
    Object list = memory.plane(lookup.list().buffer()).array();
    kernel.run(
        memory.plane(lookup.table().buffer()).array(), list, list, list, NO_TABLE, NO_TABLE, call);
  }
}
