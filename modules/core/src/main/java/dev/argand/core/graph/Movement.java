package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The everyday rearrangements, written as views and joins. */
final class Movement {
  private Movement() {}

  static IndexMap strided(Shape shape, int axis, int first, int count, int step) {
    List<Integer> origin = new ArrayList<>(Collections.nCopies(shape.rank(), 0));
    origin.set(axis, first);
    List<IndexMap.Axis> axes = new ArrayList<>();
    for (int along = 0; along < shape.rank(); along++) {
      axes.add(
          along == axis
              ? new IndexMap.Axis(count, along, step)
              : new IndexMap.Axis(shape.get(along), along, 1));
    }
    return new IndexMap(origin, axes);
  }

  static Node permute(Node value, int[] order) {
    Shape shape = value.shape();
    checkArgument(
        order.length == shape.rank() && Arrays.stream(order).distinct().count() == order.length,
        "%s is no order for shape %s",
        Arrays.toString(order),
        shape);
    return value.view(
        new IndexMap(
            order.length,
            Arrays.stream(order)
                .mapToObj(along -> new IndexMap.Axis(shape.get(along), along, 1))
                .toList()));
  }

  static Node broadcast(Node value, Shape target) {
    Shape shape = value.shape();
    checkArgument(target.broadcast(shape).equals(target), "cannot stretch %s to %s", shape, target);
    List<IndexMap.Axis> axes = new ArrayList<>();
    for (int axis = 0; axis < target.rank(); axis++) {
      int along = axis + shape.rank() - target.rank();
      axes.add(
          along < 0 || shape.get(along) == 1
              ? IndexMap.Axis.repeat(target.get(axis))
              : new IndexMap.Axis(target.get(axis), along, 1));
    }
    return shape.equals(target) && !Node.isForAnySize()
        ? value
        : value.view(new IndexMap(shape.rank(), axes));
  }

  static Node concat(int axis, List<Node> values) {
    Shape first = values.getFirst().shape();
    int length = 0;
    for (Node value : values) {
      if (value.shape().rank() != first.rank()
          || !value.shape().with(axis, 1).equals(first.with(axis, 1))) {
        throw new ArgandException(
            "cannot join shapes " + first + " and " + value.shape() + " along axis " + axis);
      }
      length = Math.addExact(length, value.shape().get(axis));
    }
    return values.size() == 1
        ? values.getFirst()
        : new Node(new Primitive.Concat(axis), values, first.with(axis, length));
  }

  /** Entries of an axis that repeats without end, in one step however often it wraps. */
  private static Node cycle(Node value, int axis, int first, int count) {
    Node places =
        Node.map(
            "k + first - n * floor((k + first + 0.5) / n)",
            Map.of(
                "k", Node.range(count),
                "first", Node.constant(first),
                "n", Node.constant(value.shape().get(axis))));
    Shape line = Shape.of(Collections.nCopies(value.shape().rank(), 1)).with(axis, count);
    return value.gather(axis, places.reshape(line));
  }

  static Node pad(Node value, int axis, int before, int after, boolean circular) {
    int size = value.shape().get(axis);
    int end = Math.addExact(size, after);
    if (!circular && end > -before && (end <= 0 || -before >= size)) {
      // Only zeros are left. As a constant, they would no longer be one value for each sample.
      int added = Math.max(0, before);
      return pad(value, axis, added, Math.max(0, after), false)
          .slice(axis, added - before, added + end);
    }
    if (Node.isForAnySize() && end > -before) {
      if (circular) {
        return cycle(value, axis, -before, before + end);
      }
      Node kept = value.slice(axis, Math.max(0, -before), Math.min(size, end));
      return kept.spread(axis, Math.max(0, before), 1, before + end);
    }
    List<Node> pieces = new ArrayList<>();
    for (int at = -before; at < end; at += pieces.getLast().shape().get(axis)) {
      if (circular || (at >= 0 && at < size)) {
        int first = Math.floorMod(at, size);
        pieces.add(value.stride(axis, first, Math.min(size - first, end - at), 1));
      } else {
        int zeros = (at < 0 ? Math.min(0, end) : end) - at;
        pieces.add(Node.constant(0).broadcastTo(value.shape().with(axis, zeros)));
      }
    }
    checkArgument(
        !pieces.isEmpty(), "padding by %s and %s leaves nothing of %s", before, after, size);
    Node padded = concat(axis, pieces);
    return padded.domain() == value.domain() ? padded : padded.toComplex();
  }
}
