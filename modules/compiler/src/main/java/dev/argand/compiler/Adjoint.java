package dev.argand.compiler;

import dev.argand.core.Domain;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.List;

/** The contributions to one node's gradient. */
final class Adjoint {
  private final Node owner;
  private final List<Node> terms = new ArrayList<>();
  // Slices are scattered together: one array of zeros for each would be quadratic in their number.
  private final List<Node> pieces = new ArrayList<>();
  private final List<IndexMap> places = new ArrayList<>();

  Adjoint(Node owner) {
    this.owner = owner;
  }

  void add(Node term) {
    terms.add(inDomain(term));
  }

  void add(Node piece, IndexMap place) {
    pieces.add(inDomain(piece));
    places.add(place);
  }

  /** The sum of the contributions; over the samples too, if the owner is not batched. */
  Node total() {
    List<Node> all = new ArrayList<>(terms);
    if (!pieces.isEmpty()) {
      all.add(Node.scatter(owner.shape(), pieces, places));
    }
    if (!owner.isBatched()) {
      List<Node> perSample = all.stream().filter(Node::isBatched).toList();
      all.removeIf(Node::isBatched);
      perSample.stream().reduce(Node::plus).ifPresent(sum -> all.add(sum.sumOverBatch()));
    }
    return all.stream()
        .reduce(Node::plus)
        .orElseGet(() -> inDomain(Node.constant(0).broadcastTo(owner.shape())));
  }

  private Node inDomain(Node term) {
    return owner.domain() == Domain.COMPLEX ? term.toComplex() : term.map("re(z)");
  }
}
