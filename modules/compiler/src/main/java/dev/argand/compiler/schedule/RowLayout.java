package dev.argand.compiler.schedule;

import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Shape;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells whether a node leaves the rows of a sample whole, so that they could fill the lanes. */
final class RowLayout {
  private RowLayout() {}

  static boolean areBrokenBy(Node node) {
    return node.isBatched()
        && switch (node.primitive()) {
          case Primitive.View(IndexMap map) ->
              skipping(map, node.inputs().getFirst().shape()).findAny().isPresent()
                  || transposes(map, node.inputs().getFirst().shape());
          case Primitive.Contract labels -> mixesRows(node, labels);
          default -> false;
        };
  }

  /** Whether a node is a transposition whose rows are long enough before and after. */
  static boolean transposesInBlocks(Node node) {
    return node.primitive() instanceof Primitive.View(IndexMap map)
        && transposes(map, node.inputs().getFirst().shape())
        && Stream.of(node.shape(), node.inputs().getFirst().shape())
            .allMatch(shape -> shape.get(innermost(shape)) >= WorkerMemory.LINE);
  }

  /** Whether all that it does to them is a stride of 2 or 4, which loops can take in vectors. */
  static boolean areOnlySpacedBy(Node node) {
    Shape source = node.inputs().getFirst().shape();
    return node.primitive() instanceof Primitive.View(IndexMap map)
        && !transposes(map, source)
        && skipping(map, source).allMatch(axis -> axis.step() == 2 || axis.step() == 4);
  }

  private static Stream<IndexMap.Axis> skipping(IndexMap map, Shape source) {
    return map.axes().stream()
        .filter(axis ->
            axis.size() > 1
                && axis.along() == source.rank() - 1
                && axis.step() > 1
                && axis.size() * axis.step() * 2 > source.get(axis.along()));
  }

  private static boolean transposes(IndexMap map, Shape source) {
    return map.axes().size() == source.rank()
        && map.axes().stream()
            .allMatch(axis -> axis.step() == 1 && axis.size() == source.get(axis.along()))
        && innermost(source) > 0
        && map.axes().get(innermost(map.shape())).along() != innermost(source);
  }

  /** Whether a matrix acts along the rows, as in a Fourier transform. */
  private static boolean mixesRows(Node node, Primitive.Contract labels) {
    boolean left = node.inputs().getFirst().isBatched();
    int axis = innermost(node.shape());
    return left != node.inputs().getLast().isBatched()
        && axis > 0
        && node.shape().size() > node.shape().get(axis)
        && (left ? labels.left() : labels.right()).indexOf(labels.result().charAt(axis)) < 0;
  }

  private static int innermost(Shape shape) {
    return IntStream.range(0, shape.rank()).filter(axis -> shape.get(axis) > 1).max().orElse(0);
  }
}
