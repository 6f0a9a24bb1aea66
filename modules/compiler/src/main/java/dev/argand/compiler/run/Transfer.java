package dev.argand.compiler.run;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Memory;
import dev.argand.compiler.lower.Program;
import dev.argand.core.Plane;
import dev.argand.core.Tensor;
import java.util.List;
import java.util.stream.IntStream;

/** Moves one part of one sample between a tensor and its place in a tile. */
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

  void load(Tensor source, int row, Memory memory, int lane) {
    Plane target = memory.plane(plane.buffer().region());
    int origin = plane.address() + lane * sampleStride;
    for (int index = 0; index < starts.length; index++) {
      source.read(part, row * size + index * run, run, target, origin + starts[index], step);
    }
  }

  void store(Memory memory, int lane, Tensor.Builder target, int row) {
    Plane source = memory.plane(plane.buffer().region());
    int origin = plane.address() + lane * sampleStride;
    for (int index = 0; index < starts.length; index++) {
      target.write(part, row * size + index * run, run, source, origin + starts[index], step);
    }
  }
}
