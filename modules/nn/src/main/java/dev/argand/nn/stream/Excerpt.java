package dev.argand.nn.stream;

import dev.argand.core.graph.Node;
import dev.argand.nn.stream.Recipe.Read;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Some spans of a graph's values, with nothing computed that they do not need. A pass from the
 * results to the inputs finds the one span of each node that serves all its readers, and a pass
 * back makes the nodes for those spans.
 */
final class Excerpt {
  /** Says how to come by a span of a node. */
  interface Rules {
    /** The recipe may read another span of the node itself, which is then computed as usual. */
    Recipe recipe(Node node, Span wanted);
  }

  /** How one node is made: {@code own} computes the span that {@code outer} reads of it. */
  private record Step(Span span, Recipe outer, Map<Read, Recipe> own) {}

  private final Map<Node, Span> wanted = new HashMap<>();
  private final Map<Node, Step> steps = new LinkedHashMap<>();
  private final Map<Node, Node> made = new HashMap<>();
  private final List<Read> results;

  Excerpt(List<Read> results, Rules rules) {
    this.results = results;
    results.forEach(this::want);
    for (Node node : Node.closure(results.stream().map(Read::node).toList()).reversed()) {
      Span span = wanted.get(node);
      if (span != null) {
        plan(node, span, rules.recipe(node, span));
      }
    }
  }

  private void want(Read read) {
    wanted.merge(read.node(), read.span(), Span::hull);
  }

  private void plan(Node node, Span span, Recipe recipe) {
    Map<Read, Recipe> own = new HashMap<>();
    for (Read read : recipe.reads()) {
      if (read.node().equals(node)) {
        own.computeIfAbsent(read, _ -> Recipe.of(node, read.span())).reads().forEach(this::want);
      } else {
        want(read);
      }
    }
    steps.put(node, new Step(span, recipe, own));
  }

  /** The nodes for the results, in their order. */
  List<Node> build() {
    for (Node node : List.copyOf(steps.keySet()).reversed()) {
      Step step = Objects.requireNonNull(steps.get(node));
      made.put(node, Node.labelled(node.label(), () -> make(step.outer, step.own)));
    }
    return results.stream().map(this::read).toList();
  }

  private Node make(Recipe recipe, Map<Read, Recipe> own) {
    return recipe
        .make()
        .apply(
            recipe.reads().stream()
                .map(read -> own.containsKey(read) ? make(own.get(read), Map.of()) : read(read))
                .toList());
  }

  private Node read(Read read) {
    return read.span()
        .of(
            Objects.requireNonNull(made.get(read.node())),
            Objects.requireNonNull(steps.get(read.node())).span);
  }
}
