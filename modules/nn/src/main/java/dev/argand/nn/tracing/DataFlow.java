package dev.argand.nn.tracing;

import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Derives symmetry and reach from the primitives between a layer's input and a value. The spatial
 * axes are followed while they stay last; what is not understood has no symmetry and reads all.
 */
public final class DataFlow {
  private final int rank;
  // Empty for a value that does not depend on the input, such as a weight.
  private final Map<Node, Optional<Locality>> known = new HashMap<>();

  public DataFlow(Node input) {
    rank = input.shape().rank() - 1;
    known.put(input, Optional.of(Locality.point(rank)));
  }

  /** Records what inner layers made, so that the walk need not enter them. */
  public void know(Node value, Locality locality) {
    known.putIfAbsent(value, Optional.of(locality));
  }

  /** As {@link #know}, in place of what was known. */
  public void set(Node value, Locality locality) {
    known.put(value, Optional.of(locality));
  }

  /** Records a value that has nothing to do with the input's positions, as a weight has not. */
  public void ignore(Node value) {
    known.put(value, Optional.empty());
  }

  /** Whether a value depends on the input's positions. */
  public boolean reads(Node value) {
    var _ = atOutput(value);
    return rank == 0 || of(value).isPresent();
  }

  public Locality atOutput(Node value) {
    if (rank == 0) {
      return Locality.point(0);
    }
    Deque<Node> open = new ArrayDeque<>(List.of(value));
    while (!open.isEmpty()) {
      Node node = open.peek();
      int waiting = open.size();
      if (!known.containsKey(node)) {
        node.inputs().stream().filter(input -> !known.containsKey(input)).forEach(open::push);
      }
      if (open.size() == waiting && !known.containsKey(open.pop())) {
        known.put(node, derive(node));
      }
    }
    return of(value).orElse(Locality.global(Symmetry.INVARIANT, rank));
  }

  private Optional<Locality> of(Node node) {
    return Objects.requireNonNull(known.get(node));
  }

  private boolean moves(Node node) {
    return of(node).filter(locality -> locality.symmetry() != Symmetry.INVARIANT).isPresent();
  }

  private Optional<Locality> derive(Node node) {
    if (node.inputs().stream().allMatch(input -> of(input).isEmpty())) {
      return Optional.empty();
    }
    Optional<Locality> moving =
        node.inputs().stream()
            .distinct()
            .filter(this::moves)
            .map(input -> of(input).orElseThrow())
            .reduce(Locality::join);
    if (moving.isEmpty()) {
      return Optional.of(Locality.global(Symmetry.INVARIANT, rank));
    }
    Locality result = moving.get().then(step(node));
    boolean readsAll = node.inputs().stream().anyMatch(in -> of(in).isPresent() && !moves(in));
    return Optional.of(readsAll ? Locality.global(result.symmetry(), rank) : result);
  }

  private Locality step(Node node) {
    Node first = node.inputs().getFirst();
    if (node.primitive() instanceof Primitive.Convolve(Convolution geometry)
        && geometry.axes().size() == rank
        && !moves(node.inputs().get(1))) {
      return convolution(geometry, node.inputs().get(1).shape());
    }
    if (node.shape().rank() >= rank
        && node.inputs().stream().allMatch(in -> !moves(in) || sameSpace(in, node))
        && keepsPositions(node)) {
      return Locality.point(rank);
    }
    boolean reduces =
        node.primitive() instanceof Primitive.Sum || node.primitive() instanceof Primitive.Max;
    return Locality.global(
        reduces && first.shape().rank() >= rank && isUniform(node)
            ? Symmetry.INVARIANT
            : Symmetry.NONE,
        rank);
  }

  private boolean keepsPositions(Node node) {
    List<Node> inputs = node.inputs();
    return switch (node.primitive()) {
      case Primitive.Elementwise _ -> inputs.stream().allMatch(in -> moves(in) || isUniform(in));
      case Primitive.Concat _ -> inputs.stream().allMatch(in -> moves(in) || isUniform(in));
      case Primitive.Reshape _, Primitive.Sum _, Primitive.Max _, Primitive.BatchSum _ -> true;
      case Primitive.Detach _ -> moves(inputs.getFirst());
      case Primitive.View(IndexMap map) -> walksSpaceInOrder(map);
      case Primitive.Contract(String left, String right, String result) -> {
        String space = result.substring(result.length() - rank);
        yield keepsLabels(inputs.get(0), left, space) && keepsLabels(inputs.get(1), right, space);
      }
      default -> false;
    };
  }

  private boolean keepsLabels(Node operand, String labels, String space) {
    return moves(operand)
        ? labels.endsWith(space)
        : space.chars().allMatch(label -> labels.indexOf(label) < 0);
  }

  private boolean walksSpaceInOrder(IndexMap map) {
    int leading = map.axes().size() - rank;
    int baseLeading = map.origin().size() - rank;
    for (int axis = 0; axis < map.axes().size(); axis++) {
      IndexMap.Axis each = map.axes().get(axis);
      boolean fits =
          axis < leading
              ? each.step() == 0 || each.along() < baseLeading
              : each.size() == 1
                  || (each.step() == 1 && each.along() - baseLeading == axis - leading);
      if (!fits) {
        return false;
      }
    }
    return true;
  }

  private static Locality convolution(Convolution geometry, Shape weights) {
    List<Reach> reach = new ArrayList<>();
    boolean equivariant = true;
    for (Convolution.Axis axis : geometry.axes()) {
      int span = Math.multiplyExact(weights.get(reach.size() + 2) - 1, axis.dilation());
      boolean single = span == 0 && axis.before() == 0 && axis.after() == 0;
      equivariant &= axis.stride() == 1 && (axis.circular() || single);
      reach.add(
          new Reach(
              axis.before(), span - axis.before(), axis.stride(), 1, axis.circular() && !single));
    }
    return new Locality(equivariant ? Symmetry.EQUIVARIANT : Symmetry.NONE, reach);
  }

  private boolean sameSpace(Node a, Node b) {
    return a.shape().rank() >= rank && space(a).equals(space(b));
  }

  private Shape space(Node node) {
    return node.shape().from(Math.max(0, node.shape().rank() - rank));
  }

  /** Whether a value is the same at every position. */
  private boolean isUniform(Node node) {
    if (node.primitive() instanceof Primitive.View(IndexMap map)) {
      return map.axes().subList(Math.max(0, map.axes().size() - rank), map.axes().size()).stream()
          .allMatch(axis -> axis.step() == 0 || axis.size() == 1);
    }
    return space(node).size() == 1;
  }
}
