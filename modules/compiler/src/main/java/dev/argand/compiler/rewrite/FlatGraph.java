package dev.argand.compiler.rewrite;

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
import java.util.stream.Stream;

/**
 * A graph with its convolutions written out as contractions, and with equal nodes merged.
 *
 * @param nodes every node, in the order of evaluation
 * @param graph the inputs, outputs and updates, among those nodes
 * @param fallbacks the {@link RangeGuard}'s direct forms, each by its contraction and by its marker
 * @param bodies the body of each scan
 */
public record FlatGraph(
    List<Node> nodes,
    Graph graph,
    Map<Node, RangeGuard.Fallback> fallbacks,
    Map<Node, Body> bodies) {
  /**
   * A scan's body, flattened.
   *
   * @param roots what the scan's carries and results need of it; the graph has an output for each
   * @param results the nodes that read from the scan
   */
  public record Body(List<Node> roots, FlatGraph graph, List<Node> results) {
    static Body of(Primitive.Scan scan, List<Node> results, boolean fast) {
      List<Node> roots = new ArrayList<>(scan.next());
      results.forEach(result -> roots.add(((Primitive.ScanResult) result.primitive()).value()));
      return new Body(roots, FlatGraph.of(new Graph(List.of(), roots), fast), results);
    }

    /** What a root has become. */
    public Node flattened(Node root) {
      return graph.graph.outputs().get(roots.indexOf(root));
    }
  }

  /** The nodes, with those in the bodies of scans. */
  public List<Node> allNodes() {
    List<Node> all = new ArrayList<>(nodes);
    bodies.values().forEach(body -> all.addAll(body.graph.allNodes()));
    return all;
  }

  private record Key(Primitive primitive, List<Node> inputs, Shape shape, Domain domain) {}

  /** Flattens a graph; if {@code fast}, wide convolutions take their {@link Winograd} form. */
  public static FlatGraph of(Graph graph, boolean fast) {
    List<Node> original = graph.nodes();
    List<Node> kept =
        Stream.concat(graph.outputs().stream(), graph.updates().stream().map(Graph.Update::value))
            .toList();
    WeightGradients gradients = new WeightGradients(fast ? original : List.of(), kept);
    Flattening flat = new Flattening(fast, gradients);
    original.stream().filter(node -> !gradients.isBypassed(node)).forEach(flat::visit);
    Graph flattened =
        new Graph(
            flat.visit(graph.inputs()),
            flat.visit(graph.outputs()),
            graph.updates().stream()
                .map(update ->
                    new Graph.Update(flat.visit(update.variable()), flat.visit(update.value())))
                .toList());
    List<Node> nodes = List.copyOf(flat.distinct.values());
    Map<Node, RangeGuard.Fallback> fallbacks = new HashMap<>();
    if (fast) {
      for (RangeGuard.Fallback fallback : RangeGuard.fallbacks(nodes, flattened.outputs())) {
        fallbacks.put(fallback.contraction(), fallback);
        fallbacks.put(fallback.marker(), fallback);
      }
    }
    Map<Node, Body> bodies = new LinkedHashMap<>();
    Primitive.ScanResult.byScan(nodes)
        .forEach((scan, results) ->
            bodies.put(scan, Body.of((Primitive.Scan) scan.primitive(), results, fast)));
    return new FlatGraph(nodes, flattened, fallbacks, bodies);
  }

  private static final class Flattening {
    private final Map<Node, Node> flat = new HashMap<>();
    private final Map<Key, Node> distinct = new LinkedHashMap<>();

    private final boolean fast;
    private final WeightGradients gradients;

    Flattening(boolean fast, WeightGradients gradients) {
      this.gradients = gradients;
      this.fast = fast;
    }

    private Node expand(Convolution geometry, Node input, Node weights) {
      return Winograd.of(geometry, input, weights)
          .filter(_ -> fast)
          .map(form -> form.convolve(input, weights))
          .orElseGet(() -> geometry.expand(input, weights));
    }

    /** Visits the new nodes of an expansion in the order of their making, which lets them fuse. */
    private Node visitExpansion(Node root) {
      Node.closure(List.of(root), flat::containsKey).forEach(this::visit);
      return visit(root);
    }

    List<Node> visit(List<Node> nodes) {
      List<Node> visited = new ArrayList<>();
      nodes.forEach(node -> visited.add(visit(node)));
      return visited;
    }

    private Node flatten(Node node) {
      List<Node> inputs = visit(node.inputs());
      return switch (node.primitive()) {
        case Primitive.Convolve(Convolution geometry) ->
            visitExpansion(
                Node.labelled(node.label(), () -> expand(geometry, inputs.get(0), inputs.get(1))));
        case Primitive.Correlate _ ->
            visitExpansion(Node.labelled(node.label(), () -> node.withInputs(inputs).decomposed()));
        case Primitive.Fourier sums when !(fast && sums.isOneStage(node.shape())) ->
            visitExpansion(
                Node.labelled(
                    node.label(),
                    () ->
                        fast
                            ? sums.inStages(inputs.getFirst())
                            : node.withInputs(inputs).decomposed()));
        default ->
            distinct.computeIfAbsent(
                new Key(node.primitive(), inputs, node.shape(), node.domain()),
                key -> inputs.equals(node.inputs()) ? node : node.withInputs(inputs));
      };
    }

    Node visit(Node node) {
      Node result = flat.get(node);
      if (result == null) {
        result =
            Node.labelled(node.label(), () -> gradients.replacement(node, this::visit))
                .map(this::visitExpansion)
                .orElseGet(() -> flatten(node));
        flat.put(node, result);
        flat.put(result, result);
      }
      return result;
    }
  }
}
