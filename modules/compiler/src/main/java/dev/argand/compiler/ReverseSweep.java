package dev.argand.compiler;

import com.google.common.collect.Streams;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Walks a graph backward, handing each node's gradient to its inputs. */
final class ReverseSweep {
  private final Map<Node, Adjoint> adjoints = new HashMap<>();
  private final Set<Node> active;
  private final GradientRules rules = new GradientRules();

  private final long storedNumbers;

  /** For each scan, the gradients at its results, which the sweep meets first. */
  private final Map<Node, Map<Node, Node>> atResults = new HashMap<>();

  private ReverseSweep(List<Node> forward, List<Node> variables, long storedNumbers) {
    this.storedNumbers = storedNumbers;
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
    return run(
        forward,
        List.of(output),
        List.of(cotangent),
        variables,
        storedNumbers,
        new Recomputation(forward, storedNumbers));
  }

  /** The same for several outputs of a loop, which makes its own choice of what to store. */
  static List<Node> withinLoop(
      List<Node> outputs, List<Node> cotangents, List<Node> variables, long storedNumbers) {
    return run(
        Node.closure(outputs),
        outputs,
        cotangents,
        variables,
        storedNumbers,
        new Recomputation(List.of(), storedNumbers));
  }

  private static List<Node> run(
      List<Node> forward,
      List<Node> outputs,
      List<Node> cotangents,
      List<Node> variables,
      long storedNumbers,
      Recomputation checkpoints) {
    ReverseSweep sweep = new ReverseSweep(forward, variables, storedNumbers);
    Map<Node, Node> gradients = new HashMap<>();
    Streams.forEachPair(
        outputs.stream(),
        cotangents.stream(),
        (output, cotangent) -> sweep.adjoint(output).add(cotangent));
    for (Node node : forward.reversed()) {
      Adjoint adjoint = sweep.adjoints.remove(node);
      if (adjoint != null) {
        gradients.put(
            node, Node.labelled(backward(node), () -> sweep.visit(node, adjoint, checkpoints)));
      } else if (sweep.atResults.containsKey(node)) {
        Node.labelled(backward(node), () -> sweep.termsOfScan(node))
            .forEach((index, term) -> sweep.adjoint(node.inputs().get(index)).add(term));
      }
    }
    return variables.stream()
        .map(variable ->
            perSample(
                variable, gradients.computeIfAbsent(variable, _ -> new Adjoint(variable).total())))
        .toList();
  }

  private static String backward(Node node) {
    return node.label().isEmpty() ? "" : node.label() + " (backward)";
  }

  private Map<Integer, Node> termsOfScan(Node scan) {
    List<Integer> wanted =
        IntStream.range(0, scan.inputs().size())
            .filter(index -> active.contains(scan.inputs().get(index)))
            .boxed()
            .toList();
    return ScanGradient.of(
        scan, Objects.requireNonNull(atResults.remove(scan)), wanted, storedNumbers);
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
      } else if (node.primitive() instanceof Primitive.ScanResult) {
        atResults.computeIfAbsent(input, _ -> new LinkedHashMap<>()).put(node, gradient);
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
