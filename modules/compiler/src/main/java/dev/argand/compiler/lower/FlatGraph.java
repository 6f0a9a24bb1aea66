package dev.argand.compiler.lower;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A graph with its convolutions written out as contractions, and with equal nodes merged.
 *
 * @param nodes every node, in the order of evaluation
 * @param graph the inputs, outputs and updates, among those nodes
 */
public record FlatGraph(List<Node> nodes, Graph graph) {
  private record Key(Primitive primitive, List<Node> inputs, Shape shape, Domain domain) {}

  /** Flattens a graph. */
  public static FlatGraph of(Graph graph) {
    Flattening flat = new Flattening();
    graph.nodes().forEach(flat::visit);
    Graph flattened =
        new Graph(
            flat.visit(graph.inputs()),
            flat.visit(graph.outputs()),
            graph.updates().stream()
                .map(update ->
                    new Graph.Update(flat.visit(update.variable()), flat.visit(update.value())))
                .toList());
    return new FlatGraph(List.copyOf(flat.distinct.values()), flattened);
  }

  private static final class Flattening {
    private final Map<Node, Node> flat = new HashMap<>();
    private final Map<Key, Node> distinct = new LinkedHashMap<>();

    List<Node> visit(List<Node> nodes) {
      List<Node> visited = new ArrayList<>();
      nodes.forEach(node -> visited.add(visit(node)));
      return visited;
    }

    Node visit(Node node) {
      Node result = flat.get(node);
      if (result == null) {
        List<Node> inputs = visit(node.inputs());
        result =
            node.primitive() instanceof Primitive.Convolve(Convolution geometry)
                ? visit(geometry.expand(inputs.get(0), inputs.get(1)))
                : distinct.computeIfAbsent(
                    new Key(node.primitive(), inputs, node.shape(), node.domain()),
                    key -> inputs.equals(node.inputs()) ? node : node.withInputs(inputs));
        flat.put(node, result);
        flat.put(result, result);
      }
      return result;
    }
  }
}
