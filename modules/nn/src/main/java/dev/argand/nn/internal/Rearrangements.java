package dev.argand.nn.internal;

import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Follows values back through the steps that move entries and change none. */
public final class Rearrangements {
  private Rearrangements() {}

  /** The nearest wanted node whose entries a value has, if there is one. */
  public static Optional<Node> source(Node value, Predicate<Node> wanted) {
    Node source = value;
    while (!wanted.test(source) && isRearrangement(source)) {
      source = source.inputs().getFirst();
    }
    return Optional.of(source).filter(wanted);
  }

  /** Those of the wanted nodes that serve as indices, as an embedding's input does. */
  public static Set<Node> indices(List<Node> graph, Predicate<Node> wanted) {
    return graph.stream()
        .filter(node -> node.primitive() instanceof Primitive.Gather)
        .flatMap(node -> source(node.inputs().getLast(), wanted).stream())
        .collect(Collectors.toSet());
  }

  private static boolean isRearrangement(Node node) {
    return switch (node.primitive()) {
      case Primitive.Reshape _, Primitive.View _ -> true;
      case Primitive.Elementwise(Formula formula, var names) ->
          formula instanceof Formula.Variable && names.size() == 1;
      default -> false;
    };
  }
}
