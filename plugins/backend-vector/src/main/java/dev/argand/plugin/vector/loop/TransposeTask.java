package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Axes.Axis;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.Transposition;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs copies whose sources and targets are contiguous along different axes. */
public final class TransposeTask implements Task {
  private final Loop.Store[] copies;
  private final Axis along;
  private final Axes rest;
  private final int[] columns;
  private final int lanes;
  private final int[] strips;
  private final int items;
  private final Kernel kernel;

  public TransposeTask(Loop copy, Transposition axes, Species species) {
    copies = copy.stores().toArray(Loop.Store[]::new);
    along = axes.alongSource();
    rest = axes.rest();
    columns = axes.alongTarget().offsets(0);
    lanes = species.lanes();
    strips = starts(along.size(), lanes);
    items = rest.count() * strips.length;
    kernel = KernelCache.of(new TransposeSpec(species));
  }

  /** Where each strip starts; the last steps back to fit. */
  private static int[] starts(int size, int lanes) {
    return IntStream.range(0, Math.ceilDiv(size, lanes))
        .map(strip -> Math.min(strip * lanes, size - lanes))
        .toArray();
  }

  @Override
  public List<String> kernels() {
    return Kernel.names(Stream.of(kernel));
  }

  @Override
  public double slowness() {
    return 5;
  }

  @Override
  public int grains() {
    return items;
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    for (Loop.Store copy : copies) {
      copy(copy.value().access(), copy.target(), memory, partition, partitions);
    }
  }

  private void copy(
      Access source, Access target, WorkerMemory memory, int partition, int partitions) {
    Object from = memory.plane(source.buffer()).array();
    Object to = memory.plane(target.buffer()).array();
    int[] call = memory.integers(TransposeSpec.BLOCKS + 1);
    call[TransposeSpec.TARGET_STRIDE] = along.stride(1);

    for (int item = Task.start(items, partition, partitions),
            end = Task.start(items, partition + 1, partitions);
        item < end;
        item++) {
      int strip = strips[item % strips.length];
      call[TransposeSpec.SOURCE] =
          memory.address(source) + rest.offset(0, item / strips.length) + strip;
      call[TransposeSpec.TARGET] =
          memory.address(target) + rest.offset(1, item / strips.length) + strip * along.stride(1);
      transpose(from, to, call, 0, columns.length / lanes);
      if (columns.length % lanes != 0) {
        transpose(from, to, call, columns.length - lanes, 1);
      }
    }
  }

  private void transpose(Object from, Object to, int[] call, int firstColumn, int blocks) {
    call[TransposeSpec.FIRST_COLUMN] = firstColumn;
    call[TransposeSpec.BLOCKS] = blocks;
    kernel.run(from, to, to, to, columns, /* unused */ columns, call);
  }
}
