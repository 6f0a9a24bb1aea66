package dev.argand.compiler.rewrite;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Finds the gradients at a convolution's weights that can take {@link Winograd}'s form.
 *
 * <p>That form sums over the batch before its last transform, so it serves only a term that is
 * added to others and then summed over the batch. Such a term leaves that sum, and is added after
 * it.
 */
final class WeightGradients {
  private static final Formula REAL_PART = Formula.z().apply(Op.RE);

  /** The terms of each sum over the batch that has a fast one. */
  private final Map<Node, List<Node>> terms = new HashMap<>();

  private final Map<Node, Winograd> forms = new HashMap<>();

  /** The additions within those sums, and the real parts of fast terms. */
  private final Set<Node> bypassed = new HashSet<>();

  private final Multiset<Node> uses = HashMultiset.create();

  WeightGradients(List<Node> nodes, List<Node> outputs) {
    uses.addAll(outputs);
    nodes.forEach(node -> uses.addAll(node.inputs()));
    nodes.stream()
        .filter(node -> node.primitive() instanceof Primitive.BatchSum)
        .forEach(this::examine);
  }

  private void examine(Node sum) {
    List<Node> found = new ArrayList<>();
    List<Node> additions = new ArrayList<>();
    Deque<Node> open = new ArrayDeque<>(sum.inputs());
    while (!open.isEmpty()) {
      Node node = open.pop();
      if (uses.count(node) == 1 && Additions.isPlain(node)) {
        additions.add(node);
        node.inputs().reversed().forEach(open::push);
      } else {
        found.add(node);
      }
    }
    for (Node term : found) {
      Node source = source(term);
      if (source.primitive() instanceof Primitive.Correlate(Convolution geometry)
          && uses.count(source) == 1
          && source.inputs().stream().allMatch(Node::isBatched)) {
        Winograd.of(geometry, source.inputs().getFirst(), likeWeights(term))
            .ifPresent(form -> forms.put(source, form));
      }
    }
    List<Node> fast = found.stream().filter(this::isFast).toList();
    if (!fast.isEmpty()) {
      terms.put(sum, found);
      bypassed.addAll(additions);
      fast.stream().filter(term -> !forms.containsKey(term)).forEach(bypassed::add);
    }
  }

  /** Real weights on complex data take the real part of their term. */
  private Node source(Node term) {
    boolean isRealPart =
        term.primitive() instanceof Primitive.Elementwise map && map.formula().equals(REAL_PART);
    return isRealPart && uses.count(term) == 1 ? term.inputs().getFirst() : term;
  }

  private boolean isFast(Node term) {
    return forms.containsKey(source(term));
  }

  /** The form asks the weights only for their shape and domain. */
  private static Node likeWeights(Node term) {
    return Node.variable("weights", term.shape(), term.domain());
  }

  /** Whether nothing needs a node any more. */
  boolean isBypassed(Node node) {
    return bypassed.contains(node);
  }

  /**
   * What takes a node's place, if anything. A fast term's is summed over the batch already.
   *
   * @param flat gives what has taken the place of an earlier node
   */
  Optional<Node> replacement(Node node, UnaryOperator<Node> flat) {
    Winograd form = forms.get(node);
    if (form != null) {
      return Optional.of(
          form.weightGradient(
              flat.apply(node.inputs().getFirst()),
              likeWeights(node),
              flat.apply(node.inputs().getLast())));
    }
    return Optional.ofNullable(terms.get(node)).map(all -> regrouped(all, flat));
  }

  private Node regrouped(List<Node> all, UnaryOperator<Node> flat) {
    Optional<Node> direct =
        all.stream()
            .filter(term -> !isFast(term))
            .map(flat)
            .reduce(Node::plus)
            .map(Node::sumOverBatch);
    Stream<Node> fast =
        all.stream()
            .filter(this::isFast)
            .map(term ->
                bypassed.contains(term)
                    ? flat.apply(source(term)).map(REAL_PART)
                    : flat.apply(term));
    return Stream.concat(fast, direct.stream()).reduce(Node::plus).orElseThrow();
  }
}
