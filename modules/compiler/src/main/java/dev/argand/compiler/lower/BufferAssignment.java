package dev.argand.compiler.lower;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.lower.Tiling.Layout;
import dev.argand.compiler.rewrite.Additions;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.compiler.rewrite.RangeGuard;
import dev.argand.core.Shape;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides where each node is written. A value that will be padded or joined goes straight into its
 * place in the larger array, and one that is only summed over the batch straight into that sum.
 */
final class BufferAssignment {
  /** A place within a place is found by recursion, so after this many a value is copied instead. */
  private static final int MAX_NESTING = 32;

  /** A smaller sum is cleared with its slot, since zeros written on the way would hinder fusion. */
  private static final int WORTH_NO_CLEARING = 256;

  private final int tile;
  private final Layout layout;
  private final int slots;
  private final boolean single;
  private final Set<Node> wholeSums = new HashSet<>();
  private final Map<Node, Supplier<List<Access>>> hints = new HashMap<>();
  private final Map<Node, Integer> nesting = new HashMap<>();
  private final Map<Node, List<Access>> planes = new HashMap<>();
  private final Map<Node, List<Access>> sums = new HashMap<>();
  private final List<Buffer> accumulators = new ArrayList<>();
  private final Set<Node> needMemory = new HashSet<>();
  private final Multiset<Node> uses = HashMultiset.create();

  /** The nodes {@code likeTensors} are laid out so, unless they are a part of a larger one. */
  BufferAssignment(FlatGraph flat, Tiling tiling, Set<Node> likeTensors) {
    tile = tiling.tile();
    layout = tiling.layout();
    slots = tiling.slots();
    single = tiling.single();
    uses.addAll(flat.graph().outputs());
    flat.nodes().forEach(node -> uses.addAll(node.inputs()));
    flat.nodes().forEach(this::hint);
    for (RangeGuard.Fallback fallback : flat.fallbacks().values()) {
      // The direct form reads a gradient, or overwrites a result, where it lies.
      needMemory.add(fallback.marker().inputs().get(1));
      if (fallback.replaces()) {
        hint(fallback.marker().inputs().get(1), fallback.marker(), Optional::of);
      }
    }
    likeTensors.forEach(node -> hints.putIfAbsent(node, () -> likeTensor(node)));
    for (Node node : flat.nodes().reversed()) {
      passOnSum(node);
      if (!(node.primitive() instanceof Primitive.Elementwise
              || node.primitive() instanceof Primitive.Reshape)
          || (node.primitive() instanceof Primitive.Reshape && needMemory.contains(node))) {
        needMemory.addAll(node.inputs());
      }
    }
  }

  Layout layout() {
    return layout;
  }

  /** The space that a node's statements run over. */
  Shape space(Node node) {
    return Layouts.space(node.shape(), node.isBatched() ? tile : 1);
  }

  /** The planes that hold a node, if it is computed. */
  List<Access> planes(Node node) {
    List<Access> found = planes.get(node);
    if (found == null) {
      found = hints.getOrDefault(node, () -> fresh(node)).get();
      planes.put(node, found);
    }
    return found;
  }

  /** New planes of a node's shape and domain. */
  List<Access> fresh(Node node) {
    return Stream.generate(() -> plane(node)).limit(node.domain().parts()).toList();
  }

  /** One new plane of a node's shape. */
  Access plane(Node node) {
    return Layouts.allocate(
        node.isBatched() ? Buffer.Region.TILE : Buffer.Region.SHARED, space(node), layout);
  }

  /** The sum over the batch that a node is added to, in place of being stored. */
  Optional<List<Access>> sum(Node node) {
    return Optional.ofNullable(sums.get(node));
  }

  /** Whether a node is all that its slot gets of a sum, which then needs no zeros first. */
  boolean isWholeSum(Node node) {
    return wholeSums.contains(node);
  }

  /** Whether a node only hands its inputs on to a sum over the batch. */
  boolean passesOn(Node node) {
    return sums.containsKey(node)
        && !node.inputs().isEmpty()
        && node.inputs().stream().allMatch(sums::containsKey);
  }

  /** Whether only formulas use a node, so that a cheap expression can stand in for its planes. */
  boolean feedsOnlyFormulas(Node node) {
    return !needMemory.contains(node);
  }

  /** The sums within a scan are known here only as accumulators. */
  boolean sumsOverBatch() {
    return !sums.isEmpty() || !accumulators.isEmpty();
  }

  /** The per-slot buffers that start each run as zeros: all but those of whole sums. */
  List<Buffer> accumulators() {
    return accumulators;
  }

  /** New planes in which the samples of a tile lie one after the other, as they do in a tensor. */
  List<Access> likeTensor(Node node) {
    return Stream.generate(
            () -> Layouts.allocateDense(Buffer.Region.TILE, space(node), Layout.APART))
        .limit(node.domain().parts())
        .toList();
  }

  private void hint(Node node) {
    switch (node.primitive()) {
      case Primitive.Concat(int axis) -> {
        int start = 0;
        for (Node input : node.inputs()) {
          int at = start;
          hint(input, node, whole -> Optional.of(Layouts.slice(whole, axis, at, input.shape())));
          start += input.shape().get(axis);
        }
      }
      case Primitive.Scatter(List<IndexMap> maps) when isRearrangement(node) -> {
        for (int index = 0; index < maps.size(); index++) {
          IndexMap map = maps.get(index);
          hint(node.inputs().get(index), node, whole -> Optional.of(Layouts.view(whole, map)));
        }
      }
      case Primitive.Reshape() ->
          hint(
              node.inputs().getFirst(),
              node,
              whole -> Layouts.reshape(whole, node.shape(), node.inputs().getFirst().shape()));
      default -> {}
    }
  }

  private void hint(Node input, Node user, Function<Access, Optional<Access>> part) {
    // A permuted place would take the lanes off contiguous memory; a copy does that more cheaply.
    boolean ordered =
        !(user.primitive() instanceof Primitive.Scatter scatter)
            || keepsLastAxis(scatter.maps().getFirst())
            || (user.isBatched() && layout == Layout.INTERLEAVED);
    int depth = nesting.getOrDefault(input, 0) + 1;
    if (ordered
        && depth <= MAX_NESTING
        && input.isBatched() == user.isBatched()
        && input.domain() == user.domain()) {
      nesting.merge(user, depth, Math::max);
      hints.putIfAbsent(
          input,
          () -> {
            List<Access> parts = planes(user).stream().map(part).flatMap(Optional::stream).toList();
            return parts.isEmpty() ? fresh(input) : parts;
          });
    }
  }

  private static boolean keepsLastAxis(IndexMap map) {
    return map.axes().isEmpty() || map.axes().getLast().along() == map.origin().size() - 1;
  }

  /** Whether the inputs of a scatter land on each entry exactly once. */
  static boolean isRearrangement(Node node) {
    if (!(node.primitive() instanceof Primitive.Scatter(List<IndexMap> maps))
        || maps.stream().mapToLong(map -> map.shape().size()).sum() != node.shape().size()) {
      return false;
    }
    // Each map covers a box; the boxes are whole along all axes but one, which they divide.
    int divided = 0;
    for (int along = 0; along < node.shape().rank(); along++) {
      BitSet all = new BitSet();
      int total = 0;
      for (IndexMap map : maps) {
        BitSet own = reached(map, along);
        total += own.cardinality();
        all.or(own);
      }
      int size = node.shape().get(along);
      boolean whole = total == (long) size * maps.size();
      if (all.cardinality() < size || (!whole && (total > size || divided++ > 0))) {
        return false;
      }
    }
    return maps.size() == 1 || divided == 1;
  }

  private static BitSet reached(IndexMap map, int along) {
    BitSet reached = new BitSet();
    reached.set(map.origin().get(along));
    for (IndexMap.Axis axis : map.axes()) {
      if (axis.along() == along) {
        for (int from : reached.stream().toArray()) {
          IntStream.range(0, axis.size()).forEach(index -> reached.set(from + index * axis.step()));
        }
      }
    }
    return reached;
  }

  private void passOnSum(Node node) {
    if (node.primitive() instanceof Primitive.BatchSum) {
      int stride = WorkerMemory.inOddLines(node.shape().size() + WorkerMemory.SLACK);
      List<Buffer> copies =
          Stream.generate(() -> Buffer.perSlot(Shape.of(slots, stride).size(), stride))
              .limit(node.domain().parts())
              .toList();
      Node term = node.inputs().getFirst();
      while (feedsSum(term, node) && term.primitive() instanceof Primitive.Reshape) {
        term = term.inputs().getFirst();
      }
      if (single
          && node.shape().size() >= WORTH_NO_CLEARING
          && feedsSum(term, node)
          && term.primitive() instanceof Primitive.Contract) {
        wholeSums.add(term);
      } else {
        accumulators.addAll(copies);
      }
      sums.put(node, copies.stream().map(buffer -> Layouts.dense(buffer, node.shape())).toList());
    }
    List<Access> sum = sums.get(node);
    if (sum != null
        && isLinear(node)
        && node.inputs().stream().allMatch(input -> feedsSum(input, node))) {
      for (Node input : node.inputs()) {
        UnaryOperator<Access> reshape = plane -> Layouts.dense(plane.buffer(), input.shape());
        sums.put(input, sum.stream().map(reshape).toList());
      }
    }
  }

  private boolean feedsSum(Node input, Node user) {
    return uses.count(input) == 1 && input.isBatched() && input.domain() == user.domain();
  }

  private static boolean isLinear(Node node) {
    return switch (node.primitive()) {
      case Primitive.BatchSum(), Primitive.Reshape() -> true;
      default -> Additions.isPlain(node);
    };
  }
}
