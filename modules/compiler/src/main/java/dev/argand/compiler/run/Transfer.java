package dev.argand.compiler.run;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.lower.LoopProgram;
import dev.argand.core.Plane;
import dev.argand.core.Tensor;
import java.util.List;
import java.util.stream.IntStream;

/** Moves one part of some samples between a tensor and their places in a tile. */
final class Transfer {
  /** The numbers of a tile that stay in the first-level cache while each sample has its turn. */
  private static final int TURN = 4096;

  private final int part;
  private final Access plane;
  private final int size;
  private final int sampleStride;
  private final int run;
  private final int step;
  private final int[] starts;

  private Transfer(LoopProgram.Port port, int part) {
    this.part = part;
    plane = port.planes().get(part);
    size = port.shape().size();
    sampleStride = plane.stride(port.shape().rank());
    Axes axes =
        Axes.of(port.shape(), IntStream.range(0, port.shape().rank()).toArray(), List.of(plane));
    Axes.Axis inner = axes.list().isEmpty() ? new Axes.Axis(1, 1) : axes.list().getLast();
    run = inner.size();
    step = inner.stride(0);
    starts = axes.without(inner).offsets(0);
  }

  static Transfer[] of(LoopProgram.Port port) {
    return IntStream.range(0, port.planes().size())
        .mapToObj(part -> new Transfer(port, part))
        .toArray(Transfer[]::new);
  }

  /**
   * Does a partition of filling a tile of {@code count} samples; {@code firsts} has each one's
   * start.
   */
  void load(
      Tensor source, int[] firsts, int count, WorkerMemory memory, int partition, int partitions) {
    Plane target = memory.plane(plane.buffer().region());
    // The longer of the two loops goes inside.
    boolean acrossSamples = run < count && sampleStride == 1;
    int end = Task.start(size, partition + 1, partitions);
    for (int entry = Task.start(size, partition, partitions), length;
        entry < end;
        entry += length) {
      length = acrossSamples ? 1 : chunk(entry, end);
      int origin = origin(entry);
      if (acrossSamples) {
        source.gather(part, firsts, entry, target, origin, count);
      }
      for (int lane = 0; lane < count && !acrossSamples; lane++) {
        source.read(part, firsts[lane] + entry, length, target, origin + lane * sampleStride, step);
      }
    }
  }

  /**
   * Does a partition of storing the first {@code count} samples of a tile, from row {@code first}
   * on.
   */
  void store(
      WorkerMemory memory,
      int count,
      Tensor.Builder target,
      int first,
      int partition,
      int partitions) {
    Plane source = memory.plane(plane.buffer().region());
    int end = Task.start(size, partition + 1, partitions);
    for (int entry = Task.start(size, partition, partitions), length;
        entry < end;
        entry += length) {
      length = chunk(entry, end);
      int origin = origin(entry);
      if (size == 1) {
        target.write(part, first, count, source, origin, sampleStride);
      }
      for (int lane = 0; lane < count && size > 1; lane++) {
        target.write(
            part,
            (first + lane) * size + entry,
            length,
            source,
            origin + lane * sampleStride,
            step);
      }
    }
  }

  /** How many entries of one sample move at once. Samples that interleave take short turns. */
  private int chunk(int entry, int end) {
    int left = Math.min(end - entry, run - entry % run);
    return step > 1 ? Math.min(left, Math.max(WorkerMemory.LINE, TURN / step)) : left;
  }

  private int origin(int entry) {
    return plane.address() + starts[entry / run] + entry % run * step;
  }
}
