package dev.argand.compiler.rewrite;

import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.List;

/** Recognises the sums that gather a gradient's terms. */
public final class Additions {
  private Additions() {}

  /** Whether a node is a + b, with neither stretched to another shape or over the batch. */
  public static boolean isPlain(Node node) {
    return node.primitive() instanceof Primitive.Elementwise(Formula.Call call, List<String> names)
        && call.op() == Op.ADD
        && names.size() == 2
        && call.arguments().stream().allMatch(Formula.Variable.class::isInstance)
        && node.inputs().stream()
            .allMatch(input ->
                input.shape().equals(node.shape()) && input.isBatched() == node.isBatched());
  }
}
