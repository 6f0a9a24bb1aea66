package dev.argand.compiler.rewrite;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps Winograd's form as accurate as a plain convolution.
 *
 * <p>That form computes a block of outputs from sums of all the block's inputs, so each output has
 * the rounding error of the largest of them, even one that it does not read. The guard therefore
 * gives each position of the input a <em>level</em>, the sum of its magnitudes over the channels,
 * and each position of the output a <em>verdict</em>:
 *
 * <ul>
 *   <li>0 if the highest level in its block is within {@link #RANGE} times the highest that it
 *       reads. The fast result stands.
 *   <li>−1 if not, and it reads only zeros. The result is zero.
 *   <li>1 otherwise, and if the block holds a number that is not finite. The result is computed
 *       again, directly.
 * </ul>
 *
 * <p>All this is written with ordinary nodes, in which the direct form is a whole second
 * convolution. Lowering finds it by the formulas here, and computes it only where the verdict is 1.
 */
public final class RangeGuard {
  /** Activations seldom vary this much within a block, and it costs five bits at most. */
  private static final int RANGE = 32;

  /** More than the transforms enlarge a value, so a block that could overflow is redone too. */
  private static final int HEADROOM = 1 << 12;

  private static final Formula JUDGE =
      Formula.parse(
          "where(block * "
              + HEADROOM
              + " - read * "
              + HEADROOM * RANGE
              + " <= 0, 0, where(read == 0, -1, 1))");

  // No text can spell this name, so the formulas below mark the guard's own nodes.
  private static final Formula MARK = new Formula.Variable("⚖");
  private static final Formula ZERO = Formula.of(0);
  private static final Formula FAST = new Formula.Variable("fast");
  private static final Formula DIRECT = new Formula.Variable("direct");
  private static final Formula MAGNITUDE =
      MARK.apply(Op.RE).apply(Op.ABS).plus(MARK.apply(Op.IM).apply(Op.ABS));
  private static final Formula CHOICE =
      Formula.where(Formula.call(Op.EQUAL, MARK, ZERO), FAST, DIRECT);
  private static final Formula ACCEPTED =
      Formula.where(Formula.call(Op.EQUAL, MARK, ZERO), FAST, ZERO);
  private static final Formula REJECTED =
      Formula.where(Formula.call(Op.LESS, ZERO, MARK), DIRECT, ZERO);

  /**
   * How a form mixes the positions along one axis.
   *
   * @param outputs the outputs that are computed together
   * @param inputs how many inputs go into them
   */
  record Block(int outputs, int inputs) {}

  /**
   * A contraction that is needed only where a verdict is 1.
   *
   * @param contraction the direct form
   * @param verdict [groups, 1, *positions]
   * @param marker the elementwise node that applies the verdict; its second input stands for it
   *     once the contraction heeds the verdict by itself
   * @param replaces whether it replaces entries of the marker's value, or is a weight gradient
   */
  public record Fallback(Node contraction, Node verdict, Node marker, boolean replaces) {}

  private RangeGuard() {}

  /** The verdict on each output of a convolution, as [groups, 1, *positions]. */
  static Node verdict(Node input, Shape weights, Convolution geometry, List<Block> blocks) {
    Node levels = geometry.byGroup(Node.map(MAGNITUDE, Map.of(MARK.toString(), input))).sum(1);
    List<Integer> outputs = new ArrayList<>();
    for (int index = 0; index < blocks.size(); index++) {
      Convolution.Axis along = geometry.axes().get(index);
      Block block = blocks.get(index);
      int size = input.shape().get(index + 1);
      outputs.add(along.outputs(size, weights.get(index + 2)));
      int lastBlock = (outputs.get(index) - 1) / block.outputs * block.outputs * along.stride();
      int needed = lastBlock + (block.inputs - 1) * along.dilation() + 1;
      levels =
          levels.pad(index + 2, along.before(), needed - along.before() - size, along.circular());
    }
    // A maximum over a box is taken one axis at a time. Along a plain axis the two are the same.
    Node read = levels;
    Node mixed = levels;
    List<Integer> byBlock = new ArrayList<>();
    List<Integer> byOutput = new ArrayList<>();
    for (int index = blocks.size() - 1; index >= 0; index--) {
      Convolution.Axis along = geometry.axes().get(index);
      Block block = blocks.get(index);
      int axis = index + 2;
      int count = Math.ceilDiv(outputs.get(index), block.outputs);
      read =
          highest(
              read,
              new IndexMap.Axis(count * block.outputs, axis, along.stride()),
              new IndexMap.Axis(weights.get(axis), axis, along.dilation()));
      mixed =
          highest(
              mixed,
              new IndexMap.Axis(count, axis, block.outputs * along.stride()),
              new IndexMap.Axis(block.inputs, axis, along.dilation()));
      byBlock.addAll(0, List.of(count, 1));
      byOutput.addAll(0, List.of(count, block.outputs));
    }
    Map<String, Node> compared =
        Map.of(
            "block",
            mixed.reshape(Shape.of(byBlock).prepend(geometry.groups())),
            "read",
            read.reshape(Shape.of(byOutput).prepend(geometry.groups())));
    Node verdict = Node.map(JUDGE, compared).reshape(read.shape());
    for (int index = 0; index < outputs.size(); index++) {
      verdict = verdict.slice(index + 2, 0, outputs.get(index));
    }
    return verdict;
  }

  /** The maximum of each window along one axis. */
  private static Node highest(Node levels, IndexMap.Axis starts, IndexMap.Axis window) {
    Shape shape = levels.shape();
    List<IndexMap.Axis> view = new ArrayList<>();
    for (int axis = 0; axis < shape.rank(); axis++) {
      view.add(axis == starts.along() ? starts : new IndexMap.Axis(shape.get(axis), axis, 1));
    }
    view.add(window);
    return levels
        .view(new IndexMap(shape.rank(), view))
        .max(shape.rank())
        .reshape(shape.with(starts.along(), starts.size()));
  }

  /** The fast result where the verdict is 0, and elsewhere the direct one. */
  static Node choose(Node verdict, Node fast, Node direct) {
    return Node.map(CHOICE, Map.of(MARK.toString(), verdict, "fast", fast, "direct", direct));
  }

  /** The entries that the fast form may take, with zeros for the others. */
  static Node accepted(Node verdict, Node value) {
    return Node.map(ACCEPTED, Map.of(MARK.toString(), verdict, "fast", value));
  }

  /** The entries that the direct form must take, with zeros for the others. */
  static Node rejected(Node verdict, Node value) {
    return Node.map(REJECTED, Map.of(MARK.toString(), verdict, "direct", value));
  }

  /** The fallbacks among some nodes, but for those whose full values something else needs. */
  static List<Fallback> fallbacks(List<Node> nodes, List<Node> outputs) {
    Multiset<Node> uses = HashMultiset.create(outputs);
    nodes.forEach(node -> uses.addAll(node.inputs()));
    List<Fallback> found = new ArrayList<>();
    for (Node node : nodes) {
      if (applies(CHOICE, node)) {
        soleSource(node.inputs().getLast(), uses)
            .ifPresent(
                direct -> found.add(new Fallback(direct, node.inputs().getFirst(), node, true)));
      } else if (node.primitive() instanceof Primitive.Contract) {
        soleSource(node.inputs().getFirst(), uses)
            .filter(factor -> applies(REJECTED, factor))
            .ifPresent(
                factor -> found.add(new Fallback(node, factor.inputs().getFirst(), factor, false)));
      }
    }
    return found;
  }

  /** What a node is a reshaping of, if nothing on the way there has a second use. */
  private static Optional<Node> soleSource(Node node, Multiset<Node> uses) {
    while (uses.count(node) == 1 && node.primitive() instanceof Primitive.Reshape) {
      node = node.inputs().getFirst();
    }
    return uses.count(node) == 1 ? Optional.of(node) : Optional.empty();
  }

  /** Whether a node is one of the guard's that are cheaper to compute where they are used. */
  public static boolean needsNoStore(Node node) {
    return isMagnitude(node) || applies(ACCEPTED, node);
  }

  /** Whether a node is the levels of an input. */
  public static boolean isLevel(Node node) {
    return node.primitive() instanceof Primitive.Sum
        && node.inputs().getFirst().inputs().stream().anyMatch(RangeGuard::isMagnitude);
  }

  private static boolean isMagnitude(Node node) {
    return node.primitive() instanceof Primitive.Elementwise map
        && map.names().equals(List.of(MARK.toString()));
  }

  private static boolean applies(Formula formula, Node node) {
    return node.primitive() instanceof Primitive.Elementwise map && map.formula().equals(formula);
  }
}
