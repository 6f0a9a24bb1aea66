package dev.argand.train.graph;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.List;
import java.util.stream.Stream;

/** Tells whether two graphs were built by the same steps, so that one's plan serves the other. */
public final class GraphComparison {
  private final BiMap<Node, Node> partners = HashBiMap.create();

  private GraphComparison() {}

  /** Whether they have the same nodes in the same order. */
  public static boolean areAlike(Graph one, Graph other) {
    return one.inputs().size() == other.inputs().size()
        && one.outputs().size() == other.outputs().size()
        && new GraphComparison().match(ends(one), ends(other));
  }

  private static List<Node> ends(Graph graph) {
    return Stream.of(
            graph.inputs().stream(),
            graph.outputs().stream(),
            graph.updates().stream().flatMap(each -> Stream.of(each.variable(), each.value())))
        .flatMap(nodes -> nodes)
        .toList();
  }

  /** Pairs off all that leads to these nodes. */
  private boolean match(List<Node> roots, List<Node> otherRoots) {
    List<Node> nodes = Node.closure(roots);
    List<Node> others = Node.closure(otherRoots);
    boolean matches = nodes.size() == others.size();
    for (int index = 0; matches && index < nodes.size(); index++) {
      matches = pair(nodes.get(index), others.get(index));
    }
    return matches && arePartners(roots, otherRoots);
  }

  private boolean pair(Node node, Node other) {
    if (partners.containsKey(node) || partners.containsValue(other)) {
      return other.equals(partners.get(node));
    }
    partners.put(node, other);
    return node.shape().equals(other.shape())
        && node.domain() == other.domain()
        && node.isBatched() == other.isBatched()
        && arePartners(node.inputs(), other.inputs())
        && match(node.primitive(), other.primitive());
  }

  private boolean arePartners(List<Node> nodes, List<Node> others) {
    return nodes.stream().map(partners::get).toList().equals(others);
  }

  /** The primitives of a scan hold the nodes of its body. */
  private boolean match(Primitive primitive, Primitive other) {
    return switch (primitive) {
      case Primitive.Argument _ -> other instanceof Primitive.Argument;
      case Primitive.Scan scan ->
          other instanceof Primitive.Scan second
              && scan.steps() == second.steps()
              && scan.direction() == second.direction()
              && match(scan.carries(), second.carries())
              && match(scan.slices(), second.slices())
              && match(scan.invariants(), second.invariants())
              && match(scan.next(), second.next());
      case Primitive.ScanResult result ->
          other instanceof Primitive.ScanResult second
              && result.kind() == second.kind()
              && match(List.of(result.value()), List.of(second.value()));
      default -> primitive.equals(other);
    };
  }
}
