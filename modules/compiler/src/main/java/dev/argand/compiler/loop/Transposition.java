package dev.argand.compiler.loop;

import dev.argand.compiler.loop.Axes.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The axes of plain copies, all alike, that can be done in square blocks. Each has the source's
 * stride and then the target's.
 *
 * @param alongSource the axis along which the source is contiguous
 * @param alongTarget the axes that together are contiguous in the target
 * @param rest all other axes
 */
public record Transposition(Axis alongSource, Axes alongTarget, Axes rest) {
  /** The loop's axes, if it is such copies and at least one block in size. */
  public static Optional<Transposition> of(Loop loop, int lanes) {
    Loop.Store store = loop.stores().getFirst();
    for (Loop.Store each : loop.stores()) {
      if (each.mode() != Loop.Mode.SET
          || !each.value().isLoad()
          || !Arrays.equals(each.value().access().strides(), store.value().access().strides())
          || !Arrays.equals(each.target().strides(), store.target().strides())) {
        return Optional.empty();
      }
    }
    Axes all = Axes.of(loop.space(), List.of(store.value().access(), store.target()));
    return all.list().stream()
        .filter(axis -> axis.stride(0) == 1 && axis.stride(1) != 1 && axis.size() >= lanes)
        .findFirst()
        .map(axis -> around(axis, all.without(axis)))
        .filter(axes -> axes.alongTarget.count() >= lanes);
  }

  private static Transposition around(Axis alongSource, Axes others) {
    List<Axis> run = new ArrayList<>();
    Axes rest = others;
    while (true) {
      int length = new Axes(run).count();
      Optional<Axis> next =
          rest.list().stream().filter(axis -> axis.stride(1) == length).findFirst();
      if (next.isEmpty()) {
        return new Transposition(alongSource, new Axes(run), rest);
      }
      run.addFirst(next.get());
      rest = rest.without(next.get());
    }
  }
}
