package dev.argand.plugin.layers.fourier;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import java.util.function.UnaryOperator;

/** An array seen as [before, line, after], so that work along any axis is written once. */
final class Lines {
  private Lines() {}

  /** Applies a function that may change the length of the lines along an axis. */
  static Node map(Node x, int axis, UnaryOperator<Node> function) {
    Shape shape = x.shape();
    int before = shape.size() / shape.from(axis).size();
    Node lines =
        function.apply(x.reshape(Shape.of(before, shape.get(axis), shape.from(axis + 1).size())));
    return lines.reshape(shape.with(axis, lines.shape().get(1)));
  }

  /** A fixed matrix times each line. */
  static Node multiply(Tensor matrix, Node lines) {
    return Node.contract("kn,anb->akb", Node.constant(matrix), lines);
  }
}
