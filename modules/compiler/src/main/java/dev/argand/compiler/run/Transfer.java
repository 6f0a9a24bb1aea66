package dev.argand.compiler.run;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.lower.LoopProgram;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings the samples of one input or output to their places in a tile, by a copy or a loan. */
final class Transfer {
  private final Part[] parts;
  private final int size;
  private final boolean isLoan;

  Transfer(LoopProgram.Port port) {
    parts =
        IntStream.range(0, port.planes().size())
            .mapToObj(part -> new Part(port, part))
            .toArray(Part[]::new);
    size = port.shape().size();
    isLoan = port.isLoan();
  }

  int parts() {
    return parts.length;
  }

  boolean isLoan() {
    return isLoan;
  }

  /** Whether the arrays of such a tensor can be lent. */
  boolean suits(Domain domain, Precision precision, WorkerMemory memory) {
    return isLoan && domain.parts() == parts.length && precision == memory.scratch().precision();
  }

  /** Lends a tensor's array from a row on; with none, the part lies in the tile. */
  void lend(int part, @Nullable Plane array, int row, WorkerMemory memory) {
    if (array == null) {
      memory.takeBack(parts[part].plane.buffer());
    } else {
      memory.lend(parts[part].plane.buffer(), array, row * size);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isLent(WorkerMemory memory) {
    return isLoan && memory.plane(parts[0].plane.buffer()) != memory.plane(Buffer.Region.TILE);
  }

  /** Does a partition of filling a tile of {@code count} samples, which start at {@code firsts}. */
  void load(
      Tensor source, int[] firsts, int count, WorkerMemory memory, int partition, int partitions) {
    for (int part = 0; part < parts.length && !isLent(memory); part++) {
      parts[part].load(source, firsts, count, memory, partition, partitions);
    }
  }

  /**
   * Does a partition of storing a tile's first {@code count} samples, from row {@code first} on.
   */
  void store(
      WorkerMemory memory,
      int count,
      Tensor.Builder target,
      int first,
      int partition,
      int partitions) {
    for (int part = 0; part < parts.length && !isLent(memory); part++) {
      parts[part].store(memory, count, target, first, partition, partitions);
    }
  }

  /** Copies the real or the imaginary parts. */
  private static final class Part {
    /** The numbers of a tile that stay in the first-level cache while each sample has its turn. */
    private static final int TURN = 4096;

    private final int part;
    private final Access plane;
    private final int size;
    private final int sampleStride;
    private final int run;
    private final int step;
    private final int[] starts;

    Part(LoopProgram.Port port, int part) {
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

    void load(
        Tensor source,
        int[] firsts,
        int count,
        WorkerMemory memory,
        int partition,
        int partitions) {
      Plane target = memory.plane(plane.buffer().region());
      // The longer of the two loops goes inside.
      boolean acrossSamples = run < count && sampleStride == 1;
      int groups = groupsOfSamples(count, partitions);
      int firstLane = Task.start(count, partition % groups, groups);
      int endLane = Task.start(count, partition % groups + 1, groups);
      int end = Task.start(size, partition / groups + 1, partitions / groups);
      for (int entry = Task.start(size, partition / groups, partitions / groups), length;
          entry < end;
          entry += length) {
        length = acrossSamples ? 1 : chunk(entry, end);
        int origin = origin(entry);
        if (acrossSamples) {
          source.gather(part, firsts, entry, target, origin, count);
        }
        for (int lane = firstLane; lane < endLane && !acrossSamples; lane++) {
          source.read(
              part, firsts[lane] + entry, length, target, origin + lane * sampleStride, step);
        }
      }
    }

    void store(
        WorkerMemory memory,
        int count,
        Tensor.Builder target,
        int first,
        int partition,
        int partitions) {
      Plane source = memory.plane(plane.buffer().region());
      int groups = groupsOfSamples(count, partitions);
      int firstLane = Task.start(count, partition % groups, groups);
      int endLane = Task.start(count, partition % groups + 1, groups);
      int end = Task.start(size, partition / groups + 1, partitions / groups);
      for (int entry = Task.start(size, partition / groups, partitions / groups), length;
          entry < end;
          entry += length) {
        length = chunk(entry, end);
        int origin = origin(entry);
        if (size == 1) {
          target.write(part, first, count, source, origin, sampleStride);
        }
        for (int lane = firstLane; lane < endLane && size > 1; lane++) {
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

    /** Partitions take whole samples if those lie apart, and otherwise some entries of each. */
    private int groupsOfSamples(int count, int partitions) {
      return sampleStride > 1 && size > 1 && count >= partitions ? partitions : 1;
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
}
