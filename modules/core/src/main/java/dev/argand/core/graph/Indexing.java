package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes the nodes that use or give indices, and writes them out as comparisons of all pairs. */
final class Indexing {
  /** Indices are held as real values, and single precision has every whole number up to here. */
  private static final int MAX_LENGTH = 1 << 24;

  private Indexing() {}

  static Node gather(Node values, int axis, Node indices) {
    checkIndexable(values.shape(), axis);
    Shape around = around(values, axis, indices);
    Shape picked = around.with(axis, indices.shape().get(axis));
    Node table = values.broadcastTo(around.with(axis, values.shape().get(axis)));
    return new Node(
        new Primitive.Gather(axis), List.of(table, indices.broadcastTo(picked)), picked);
  }

  static Node scatterAdd(Node values, int axis, Node indices, int length) {
    checkIndexable(values.shape(), axis);
    Shape table = around(values, axis, indices).with(axis, length);
    checkIndexable(table, axis);
    Shape terms = values.shape().broadcast(indices.shape());
    return new Node(
        new Primitive.ScatterAdd(axis),
        List.of(values.broadcastTo(terms), indices.broadcastTo(terms)),
        table);
  }

  static Node sortOrder(Node values, int axis) {
    checkIndexable(values.shape(), axis);
    checkArgument(values.domain() == Domain.REAL, "complex values have no order");
    return new Node(new Primitive.SortOrder(axis), List.of(values), values.shape());
  }

  private static void checkIndexable(Shape shape, int axis) {
    checkArgument(axis >= 0 && axis < shape.rank(), "shape %s has no axis %s", shape, axis);
    if (shape.get(axis) > MAX_LENGTH) {
      throw new ArgandException(
          "an axis of size "
              + shape.get(axis)
              + " is too long to index; the limit is "
              + MAX_LENGTH);
    }
  }

  /** The shape that both stretch to along the other axes. */
  private static Shape around(Node values, int axis, Node indices) {
    checkArgument(indices.domain() == Domain.REAL, "indices must be real");
    checkArgument(
        indices.shape().rank() == values.shape().rank(),
        "indices %s need as many axes as the values %s",
        indices.shape(),
        values.shape());
    return values.shape().with(axis, 1).broadcast(indices.shape().with(axis, 1));
  }

  static Node gatherByPairs(Node values, int axis, Node indices) {
    return matches(inner(values, axis), axis, indices, values.shape().get(axis))
        .sum(axis + 1)
        .reshape(indices.shape());
  }

  static Node scatterAddByPairs(Node values, int axis, Node indices, int length) {
    return matches(outer(values, axis), axis, indices, length)
        .sum(axis)
        .reshape(values.shape().with(axis, length));
  }

  /** An entry's place is the number of those that go before it. */
  static Node sortOrderByPairs(Node values, int axis) {
    int length = values.shape().get(axis);
    Node positions =
        Node.range(length).withRank(values.shape().rank() - axis).broadcastTo(values.shape());
    Node goesBefore =
        Node.map(
            "where(a < b or a == a and b != b or j < k and (a == b or a != a and b != b), 1, 0)",
            Map.of(
                "a",
                inner(values, axis),
                "j",
                inner(positions, axis),
                "b",
                outer(values, axis),
                "k",
                outer(positions, axis)));
    return scatterAddByPairs(
        positions, axis, goesBefore.sum(axis + 1).reshape(values.shape()), length);
  }

  /** For each index and each place, the value if they match; NaN for an index that matches none. */
  private static Node matches(Node values, int axis, Node indices, int length) {
    Node places = Node.range(length).withRank(indices.shape().rank() - axis);
    Node hit =
        Node.map(
            "where(index == place, 1, 0)", Map.of("index", outer(indices, axis), "place", places));
    return Node.map(
        "where(hit > 0, value, 0) / hits",
        Map.of("hit", hit, "value", values, "hits", hit.sum(axis + 1)));
  }

  /** The axis as the first of a pair. */
  private static Node outer(Node value, int axis) {
    return inner(value, axis + 1);
  }

  /** The axis as the second of a pair. */
  private static Node inner(Node value, int axis) {
    List<Integer> sizes = new ArrayList<>(value.shape().toList());
    sizes.add(axis, 1);
    return value.reshape(Shape.of(sizes));
  }
}
