package dev.argand.compiler.rewrite;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Range;
import dev.argand.core.Shape;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the users of each node take of it, so that no more is computed or stored. */
public final class Demand {
  /** Views of views are followed by recursion, this far. */
  private static final int MAX_VIEWS = 8;

  private static final double UNKNOWN = Double.POSITIVE_INFINITY;

  private final ListMultimap<Node, Node> users = ArrayListMultimap.create();
  private final Set<Node> results;
  private final boolean samplesFillLanes;

  /** A step can read the sequences of its own scan alone, so those of inner ones are stored. */
  private final boolean isOutermost;

  /** For a graph whose tiles interleave their samples or not; a scan's body is not outermost. */
  public Demand(FlatGraph flat, boolean samplesFillLanes, boolean isOutermost) {
    this.isOutermost = isOutermost;
    for (Node user : flat.nodes()) {
      ImmutableSet.copyOf(user.inputs()).forEach(node -> users.put(node, user));
    }
    results = new HashSet<>(flat.graph().outputs());
    flat.graph().updates().forEach(update -> results.add(update.value()));
    this.samplesFillLanes = samplesFillLanes;
  }

  /**
   * Whether a node is better computed by its users than stored. Fusion cannot see through a slice,
   * a reshaping or the zeros that start a sum, so this is for a node that is used only through
   * those, and of which no entry would be computed twice.
   */
  public boolean isComputedByUsers(Node node) {
    return isComputedByUsers(node, MAX_VIEWS);
  }

  private boolean isComputedByUsers(Node node, int depth) {
    return node.isBatched()
        && !results.contains(node)
        && entriesTaken(node, MAX_VIEWS) <= node.shape().entries()
        && users.get(node).stream()
            .allMatch(
                user -> !isFormula(user) || (depth > 0 && isComputedByUsers(user, depth - 1)));
  }

  /** Whether users take only a part of a node, and could compute that themselves. */
  public boolean isCropped(Node node) {
    return isComputedByUsers(node) && entriesTaken(node, MAX_VIEWS) < node.shape().entries();
  }

  private double entriesTaken(Node node, int views) {
    double entries = results.contains(node) ? node.shape().entries() : 0;
    for (Node user : users.get(node)) {
      entries +=
          switch (user.primitive()) {
            case Primitive.Elementwise _ -> user.shape().entries();
            case Primitive.Sum _, Primitive.Max _ -> node.shape().entries();
            case Primitive.Reshape _ when views > 0 -> entriesTaken(user, views - 1);
            case Primitive.View(IndexMap map) when views > 0 && keepsLanes(map, node.shape()) ->
                entriesTaken(user, views - 1);
            case Primitive.Scan scan when isOutermost && isSequence(node, scan, user) ->
                node.shape().entries();
            default -> UNKNOWN;
          };
    }
    // A result that is all of a node is stored anyway.
    return results.contains(node) && !(node.primitive() instanceof Primitive.View)
        ? UNKNOWN
        : entries;
  }

  private static boolean isSequence(Node node, Primitive.Scan scan, Node loop) {
    int at = loop.inputs().indexOf(node);
    return at == loop.inputs().lastIndexOf(node)
        && scan.slices().contains(scan.arguments().get(at));
  }

  private static boolean isFormula(Node node) {
    return node.primitive() instanceof Primitive.Elementwise;
  }

  private boolean keepsLanes(IndexMap map, Shape source) {
    List<IndexMap.Axis> axes = map.axes().stream().filter(axis -> axis.size() > 1).toList();
    return samplesFillLanes
        || (!axes.isEmpty()
            && axes.getLast().step() == 1
            && source.from(axes.getLast().along() + 1).size() == 1);
  }

  /** Whether a product reads a node, directly or through views. */
  public boolean feedsProduct(Node node) {
    return feedsProduct(node, MAX_VIEWS);
  }

  private boolean feedsProduct(Node node, int views) {
    return users.get(node).stream()
        .anyMatch(user ->
            switch (user.primitive()) {
              case Primitive.View _, Primitive.Reshape _ ->
                  views == 0 || feedsProduct(user, views - 1);
              default -> user.primitive() instanceof Primitive.Contract;
            });
  }

  /** The positions along an axis, from the first to the last that any user takes. */
  public Range<Integer> taken(Node node, int axis) {
    Range<Integer> all = Range.closed(0, node.shape().get(axis) - 1);
    return results.contains(node)
        ? all
        : users.get(node).stream()
            .map(user ->
                user.primitive() instanceof Primitive.View(var map) ? taken(map, axis) : all)
            .reduce(Range::span)
            .orElse(all);
  }

  private static Range<Integer> taken(IndexMap map, int along) {
    int first = map.origin().get(along);
    int last = first;
    for (IndexMap.Axis axis : map.axes()) {
      int reach = axis.along() == along ? axis.step() * (axis.size() - 1) : 0;
      first += Math.min(0, reach);
      last += Math.max(0, reach);
    }
    return Range.closed(first, last);
  }
}
