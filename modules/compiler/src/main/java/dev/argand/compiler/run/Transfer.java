package dev.argand.compiler.run;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Memory;
import dev.argand.compiler.lower.Program;
import dev.argand.core.Plane;
import dev.argand.core.Tensor;
import java.util.List;
import java.util.stream.IntStream;

/** Moves one part of some samples between a tensor and their places in a tile. */
final class Transfer {
  private final int part;
  private final Access plane;
  private final int size;
  private final int sampleStride;
  private final int run;
  private final int step;
  private final int[] starts;

  private Transfer(Program.Port port, int part) {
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

  static Transfer[] of(Program.Port port) {
    return IntStream.range(0, port.planes().size())
        .mapToObj(part -> new Transfer(port, part))
        .toArray(Transfer[]::new);
  }

  /** Fills a tile of {@code count} samples; {@code firsts} has each one's first index. */
  void load(Tensor source, int[] firsts, int count, Memory memory) {
    Plane target = memory.plane(plane.buffer().region());
    for (int index = 0; index < starts.length; index++) {
      int origin = plane.address() + starts[index];
      // The longer of the two loops goes inside.
      for (int entry = 0; entry < run && run < count; entry++) {
        source.gather(part, firsts, index * run + entry, target, origin + entry * step, count);
      }
      for (int lane = 0; lane < count && run >= count; lane++) {
        source.read(
            part, firsts[lane] + index * run, run, target, origin + lane * sampleStride, step);
      }
    }
  }

  /** Stores the first {@code count} samples of a tile, from row {@code first} on. */
  void store(Memory memory, int count, Tensor.Builder target, int first) {
    Plane source = memory.plane(plane.buffer().region());
    if (size == 1) {
      target.write(part, first, count, source, plane.address(), sampleStride);
      return;
    }
    for (int lane = 0; lane < count; lane++) {
      for (int index = 0; index < starts.length; index++) {
        target.write(
            part,
            (first + lane) * size + index * run,
            run,
            source,
            plane.address() + lane * sampleStride + starts[index],
            step);
      }
    }
  }
}
