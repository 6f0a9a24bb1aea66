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
import java.util.stream.IntStream;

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
 * convolution. Lowering finds it by the two formulas here, and computes it only where the verdict
 * is 1.
 */
public final class RangeGuard {
  /** Activations seldom vary this much within a block, and it costs five bits at most. */
  private static final int RANGE = 32;

  /** More than the transforms enlarge a value, so a block that could overflow is redone too. */
  private static final int HEADROOM = 1 << 12;

  private static final Formula JUDGE =
      Formula.parse(
          "where(block * %d - read * %d <= 0, 0, where(read == 0, -1, 1))"
              .formatted(HEADROOM, HEADROOM * RANGE));

  // No text can spell this name, so the two formulas below mark the guard's own nodes.
  private static final Formula VERDICT = new Formula.Variable("⚖");
  private static final Formula ZERO = Formula.of(0);
  private static final Formula FAST = new Formula.Variable("fast");
  private static final Formula DIRECT = new Formula.Variable("direct");
  private static final Formula CHOICE =
      Formula.where(Formula.call(Op.EQUAL, VERDICT, ZERO), FAST, DIRECT);
  private static final Formula REDONE =
      Formula.where(Formula.call(Op.LESS, ZERO, VERDICT), DIRECT, ZERO);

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
    Node levels = geometry.byGroup(input.map("abs(re(z)) + abs(im(z))")).sum(1);
    List<IndexMap.Axis> read = new ArrayList<>(List.of(new IndexMap.Axis(geometry.groups(), 0, 1)));
    List<IndexMap.Axis> mixed = new ArrayList<>(read);
    Shape wholeBlocks = levels.shape();
    Shape outputs = levels.shape();
    for (int index = 0; index < blocks.size(); index++) {
      Convolution.Axis along = geometry.axes().get(index);
      Block block = blocks.get(index);
      int axis = index + 2;
      int size = input.shape().get(index + 1);
      outputs = outputs.with(axis, along.outputs(size, weights.get(axis)));
      int count = Math.ceilDiv(outputs.get(axis), block.outputs);
      wholeBlocks = wholeBlocks.with(axis, count * block.outputs);
      int step = block.outputs * along.stride();
      int needed = (count - 1) * step + (block.inputs - 1) * along.dilation() + 1;
      levels = levels.pad(axis, along.before(), needed - along.before() - size, along.circular());
      read.addAll(
          List.of(
              new IndexMap.Axis(count, axis, step),
              new IndexMap.Axis(block.outputs, axis, along.stride())));
      mixed.addAll(List.of(new IndexMap.Axis(count, axis, step), IndexMap.Axis.repeat(1)));
    }
    for (int index = 0; index < blocks.size(); index++) {
      int dilation = geometry.axes().get(index).dilation();
      read.add(new IndexMap.Axis(weights.get(index + 2), index + 2, dilation));
      mixed.add(new IndexMap.Axis(blocks.get(index).inputs, index + 2, dilation));
    }
    Node verdict =
        Node.map(
                JUDGE,
                Map.of(
                    "block",
                    highest(levels, mixed, blocks.size()),
                    "read",
                    highest(levels, read, blocks.size())))
            .reshape(wholeBlocks);
    for (int axis = 2; axis < outputs.rank(); axis++) {
      verdict = verdict.slice(axis, 0, outputs.get(axis));
    }
    return verdict;
  }

  /** The maximum over the last {@code count} axes of a view. */
  private static Node highest(Node levels, List<IndexMap.Axis> view, int count) {
    return levels
        .view(new IndexMap(levels.shape().rank(), view))
        .max(IntStream.range(view.size() - count, view.size()).toArray());
  }

  /** The fast result where the verdict is 0, and elsewhere the direct one. */
  static Node choose(Node verdict, Node fast, Node direct) {
    return Node.map(CHOICE, Map.of(VERDICT.toString(), verdict, "fast", fast, "direct", direct));
  }

  /** The entries that the fast form may take, with zeros for the others. */
  static Node accepted(Node verdict, Node value) {
    return Node.map("where(verdict == 0, value, 0)", Map.of("verdict", verdict, "value", value));
  }

  /** The entries that the direct form must take, with zeros for the others. */
  static Node rejected(Node verdict, Node value) {
    return Node.map(REDONE, Map.of(VERDICT.toString(), verdict, "direct", value));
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
            .filter(factor -> applies(REDONE, factor))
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

  private static boolean applies(Formula formula, Node node) {
    return node.primitive() instanceof Primitive.Elementwise map && map.formula().equals(formula);
  }
}
