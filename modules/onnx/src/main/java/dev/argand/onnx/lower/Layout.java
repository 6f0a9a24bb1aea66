package dev.argand.onnx.lower;

import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.sizes.Size;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Rearranges planes. A step that changes nothing at any length adds no operation.
 *
 * @param reshaped by the name of each result of a reshape, what it was before
 */
record Layout(GraphBuilder graph, RuntimeSizes sizes, Map<String, Plane> reshaped) {
  Plane reshape(Plane given, List<Size> target) {
    // Reshapes that undo each other would keep a runtime from fusing their neighbours.
    Plane plane = given.sizes().equals(target) ? given : reshaped.getOrDefault(given.name(), given);
    if (plane.sizes().equals(target)) {
      return plane;
    }
    // The operator's own shorthands keep most targets constant: 0 copies a size, and −1 infers one.
    List<Size> stated = new ArrayList<>(target);
    for (int axis = 0; axis < Math.min(plane.rank(), target.size()); axis++) {
      if (!target.get(axis).isFixed() && target.get(axis).equals(plane.size(axis))) {
        stated.set(axis, Size.ZERO);
      }
    }
    List<Size> free = stated.stream().filter(size -> !size.isFixed()).toList();
    if (free.size() == 1) {
      stated.set(stated.indexOf(free.getFirst()), Size.of(-1));
    }
    String name = graph.op("Reshape", plane.name(), sizes.vector(stated));
    reshaped.put(name, plane);
    return new Plane(name, target);
  }

  /** With a new axis of size 1. */
  Plane insertAxis(Plane plane, int axis) {
    List<Size> target = new ArrayList<>(plane.sizes());
    target.add(axis, Size.ONE);
    return new Plane(graph.op("Unsqueeze", plane.name(), graph.integers(axis)), target);
  }

  /** Without an axis of size 1. */
  Plane removeAxis(Plane plane, int axis) {
    List<Size> target = new ArrayList<>(plane.sizes());
    target.remove(axis);
    return new Plane(graph.op("Squeeze", plane.name(), graph.integers(axis)), target);
  }

  /** Axis j of the result is axis {@code order[j]}. */
  Plane transpose(Plane plane, List<Integer> order) {
    List<Size> target = order.stream().map(plane::size).toList();
    List<Integer> moving =
        order.stream().filter(axis -> !plane.size(axis).equals(Size.ONE)).toList();
    return moving.equals(moving.stream().sorted().toList())
        ? reshape(plane, target)
        : new Plane(graph.op("Transpose", Map.of("perm", order), plane.name()), target);
  }

  Plane moveAxis(Plane plane, int from, int to) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, plane.rank()).boxed().toList());
    order.add(to, order.remove(/* index */ from));
    return transpose(plane, order);
  }

  /** Stretched as in NumPy. */
  Plane expand(Plane plane, List<Size> target) {
    if (plane.sizes().equals(target)) {
      return plane;
    }
    List<Size> stated = new ArrayList<>(target);
    int added = target.size() - plane.rank();
    for (int axis = 0; axis < plane.rank(); axis++) {
      if (plane.size(axis).equals(target.get(axis + added))) {
        stated.set(axis + added, Size.ONE);
      }
    }
    return new Plane(graph.op("Expand", plane.name(), sizes.vector(stated)), target);
  }

  Plane zeros(List<Size> target) {
    return expand(new Plane(graph.number(0), List.of()), target);
  }

  /** {@code count} entries along an axis, {@code step} apart. */
  Plane slice(Plane plane, int axis, Size first, Size count, int step) {
    if (first.equals(Size.ZERO) && step == 1 && count.equals(plane.size(axis))) {
      return plane;
    }
    Size last = first.plus(count.minus(Size.ONE).times(Size.of(step)));
    // A negative bound counts from the end, which is how a backward slice gets past entry 0.
    Size end = step > 0 ? last.plus(Size.ONE) : last.minus(Size.ONE).minus(plane.size(axis));
    String sliced =
        graph.op(
            "Slice",
            plane.name(),
            bound(first, plane.size(axis)),
            step > 0 ? bound(end, plane.size(axis)) : sizes.vector(List.of(end)),
            graph.integers(axis),
            graph.integers(step));
    return plane.like(sliced, axis, count);
  }

  /** A place along an axis, counted from the end if that makes it constant. */
  private String bound(Size place, Size length) {
    Size fromEnd = place.minus(length);
    return place.isFixed() || !fromEnd.isFixed()
        ? sizes.vector(List.of(place))
        : graph.integers(fromEnd.value() == 0 ? Long.MAX_VALUE : fromEnd.value());
  }

  /** An axis extended by zeros. A negative amount crops. */
  Plane pad(Plane plane, int axis, Size before, Size after) {
    if (before.equals(Size.ZERO) && after.equals(Size.ZERO)) {
      return plane;
    }
    List<Size> amounts = new ArrayList<>(Collections.nCopies(2 * plane.rank(), Size.ZERO));
    amounts.set(axis, before);
    amounts.set(plane.rank() + axis, after);
    return plane.like(
        graph.op("Pad", plane.name(), sizes.vector(amounts)),
        axis,
        plane.size(axis).plus(before).plus(after));
  }

  /** An axis extended by wrapping around any number of times. A negative amount crops. */
  Plane wrap(Plane plane, int axis, Size before, Size after) {
    Size first = Size.ZERO.minus(before);
    if (before.least() < 0 || after.least() < 0) {
      return cycle(plane, axis, first, plane.size(axis).plus(before).plus(after));
    }
    List<Plane> pieces = new ArrayList<>(List.of(plane));
    if (!before.equals(Size.ZERO)) {
      pieces.addFirst(cycle(plane, axis, first, before));
    }
    if (!after.equals(Size.ZERO)) {
      pieces.add(cycle(plane, axis, Size.ZERO, after));
    }
    return concat(axis, pieces);
  }

  /** {@code count} entries of an axis that repeats without end in both directions. */
  Plane cycle(Plane plane, int axis, Size first, Size count) {
    Size length = plane.size(axis);
    if (first.equals(Size.ZERO) && count.equals(length)) {
      return plane;
    }
    String places =
        graph.op(
            "Mod", graph.op("Add", sizes.range(count), sizes.scalar(first)), sizes.scalar(length));
    return plane.like(graph.op("Gather", Map.of("axis", axis), plane.name(), places), axis, count);
  }

  Plane concat(int axis, List<Plane> pieces) {
    Size total = pieces.stream().map(piece -> piece.size(axis)).reduce(Size.ZERO, Size::plus);
    return pieces.getFirst().like(graph.concat(axis, Plane.names(pieces)), axis, total);
  }

  /** Two planes as one with a last axis of 2; one stays as it is. */
  Plane interleave(List<Plane> parts) {
    int axis = parts.getFirst().rank();
    return parts.size() == 1
        ? parts.getFirst()
        : concat(axis, parts.stream().map(part -> insertAxis(part, axis)).toList());
  }

  /** The two planes of an array with a last axis of 2. */
  List<Plane> deinterleave(Plane pairs) {
    int axis = pairs.rank() - 1;
    return graph.halves(axis, pairs.name()).stream()
        .map(half -> removeAxis(pairs.like(half, axis, Size.ONE), axis))
        .toList();
  }
}
