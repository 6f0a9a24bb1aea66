package dev.argand.plugin.layers.container;

import static dev.argand.core.spec.LayerSpecs.ParallelSpec.BRANCHES;
import static dev.argand.core.spec.LayerSpecs.ParallelSpec.JOIN;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.spec.LayerSpecs.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Several branches on the same input, joined. */
public final class Parallel extends AbstractPlugin implements Layer {

  public Parallel() {
    super("parallel", "Branches on the same input, added, multiplied or joined", BRANCHES, JOIN);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    List<Node> outputs = new ArrayList<>();
    for (List<LayerSpec> branch : context.get(BRANCHES)) {
      outputs.add(context.apply(String.valueOf(outputs.size()), branch, x));
    }
    Join join = context.get(JOIN);
    checkShapes(join, outputs.stream().map(Node::shape).toList());
    return switch (join) {
      case SUM -> combine(outputs, Formula::plus);
      case PRODUCT -> combine(outputs, Formula::times);
      case CONCAT -> Node.concat(0, outputs);
    };
  }

  private static void checkShapes(Join join, List<Shape> shapes) {
    if (shapes.stream().map(shape -> shape.from(1)).distinct().count() > 1) {
      throw new ArgandException(
          "the branches must agree in their spatial sizes, but give " + shapes);
    }
    long widths =
        shapes.stream().map(shape -> shape.get(0)).filter(width -> width > 1).distinct().count();
    if (join != Join.CONCAT && widths > 1) {
      throw new ArgandException(
          "the branches must have the same number of channels, or one, but give " + shapes);
    }
  }

  private static Node combine(List<Node> outputs, BinaryOperator<Formula> operation) {
    Map<String, Node> values = new HashMap<>();
    List<Formula> terms = new ArrayList<>();
    for (Node output : outputs) {
      String name = "branch" + terms.size();
      values.put(name, output);
      terms.add(new Formula.Variable(name));
    }
    return Node.map(terms.stream().reduce(operation).orElseThrow(), values);
  }
}
