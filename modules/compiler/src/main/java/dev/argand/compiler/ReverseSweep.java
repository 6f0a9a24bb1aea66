package dev.argand.compiler;

import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Walks a graph backward, handing each node's gradient to its inputs. */
final class ReverseSweep {
  private final Map<Node, Adjoint> adjoints = new HashMap<>();
  private final Set<Node> active;
  private final GradientRules rules = new GradientRules();

  private ReverseSweep(List<Node> forward, List<Node> variables) {
    active = new HashSet<>(variables);
    for (Node node : forward) {
      if (!(node.primitive() instanceof Primitive.Detach)
          && node.inputs().stream().anyMatch(active::contains)) {
        active.add(node);
      }
    }
  }

  /** The gradients at {@code variables}, given the one at {@code output}. */
  static List<Node> run(Node output, Node cotangent, List<Node> variables, long storedNumbers) {
    List<Node> forward = Node.closure(List.of(output));
    ReverseSweep sweep = new ReverseSweep(forward, variables);
    Recomputation checkpoints = new Recomputation(forward, storedNumbers);
    Map<Node, Node> gradients = new HashMap<>();
    sweep.adjoint(output).add(cotangent);
    for (Node node : forward.reversed()) {
      Adjoint adjoint = sweep.adjoints.remove(node);
      if (adjoint != null) {
        String label = node.label().isEmpty() ? "" : node.label() + " (backward)";
        gradients.put(node, Node.labelled(label, () -> sweep.visit(node, adjoint, checkpoints)));
      }
    }
    return variables.stream()
        .map(variable ->
            perSample(
                variable, gradients.computeIfAbsent(variable, _ -> new Adjoint(variable).total())))
        .toList();
  }

  /** A batched node has a gradient for each sample, even if they are all the same. */
  private static Node perSample(Node variable, Node gradient) {
    return variable.isBatched() == gradient.isBatched()
        ? gradient
        : Node.map("g + 0 * x", Map.of("g", gradient, "x", variable));
  }

  /** Totals a node's gradient and hands it on. */
  private Node visit(Node node, Adjoint adjoint, Recomputation checkpoints) {
    Node gradient = adjoint.total();
    propagate(node, checkpoints.replay(node, gradient), gradient);
    return gradient;
  }

  private void propagate(Node node, Node replayed, Node gradient) {
    for (int index = 0;
        index < node.inputs().size() && !(node.primitive() instanceof Primitive.Detach);
        index++) {
      Node input = node.inputs().get(index);
      if (!active.contains(input)) {
        continue;
      }
      if (node.primitive() instanceof Primitive.View(IndexMap map)) {
        adjoint(input).add(gradient, map);
      } else {
        // A gradient that is the same for every sample still counts once for each in a shared
        // input.
        rules
            .pullback(replayed, index, input.isBatched() ? gradient : perSample(node, gradient))
            .ifPresent(adjoint(input)::add);
      }
    }
  }

  private Adjoint adjoint(Node node) {
    return adjoints.computeIfAbsent(node, Adjoint::new);
  }
}
