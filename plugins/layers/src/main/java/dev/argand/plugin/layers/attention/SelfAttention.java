package dev.argand.plugin.layers.attention;

import static dev.argand.core.spec.LayerSpecs.HeadsSpec.CAUSAL;
import static dev.argand.core.spec.LayerSpecs.HeadsSpec.DROPOUT;
import static dev.argand.core.spec.LayerSpecs.HeadsSpec.HEADS;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.plugin.layers.dropout.Dropout;
import dev.argand.plugin.layers.linear.Bias;
import dev.argand.plugin.layers.sampling.SpatialAxes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Multi-head attention among the positions of a sample, under the keys that PyTorch uses. */
final class SelfAttention {

  /** Queries go in blocks, so that the scores are never all held at once. */
  private static final int LEAST_QUERY_BLOCK = 128;

  private static final int MAX_POSITIONS = 1 << 18;

  /** What the compiled kernels hold, as measured, for each key that a block of queries reads. */
  private static final int BYTES_PER_BLOCK_AND_KEY = 30;

  /** A score and its exponential, with a share of what the heap cannot use. */
  private static final int BYTES_PER_SCORE = 10;

  private SelfAttention() {}

  /** Checks the input, declares how positions are used, and gives it as [channels, positions]. */
  static Node tokens(LayerContext context, Node x) {
    int rank = SpatialAxes.spatial(x).length;
    int channels = x.shape().get(0);
    int positions = x.shape().from(1).size();
    boolean causal = context.get(CAUSAL);
    if (channels % context.get(HEADS) != 0) {
      throw new ArgandException(
          "heads (%s) must divide the input's channels (%s)"
              .formatted(context.get(HEADS), channels));
    }
    if (causal && rank > 1) {
      throw new ArgandException("'causal' needs one spatial axis, but the input is " + x.shape());
    }
    if (positions > MAX_POSITIONS) {
      throw new ArgandException(
          "the input has " + positions + " positions; the limit is " + MAX_POSITIONS);
    }
    int block = queryBlock(context, positions);
    double keysRead = (double) Math.ceilDiv(positions, block) * positions / (causal ? 2 : 1);
    double scores = (double) context.get(HEADS) * Math.min(positions, block) * positions;
    context.needsMemory(BYTES_PER_BLOCK_AND_KEY * keysRead + BYTES_PER_SCORE * scores);
    context.declare(causal ? Symmetry.NONE : Symmetry.EQUIVARIANT);
    context.declare(Collections.nCopies(rank, causal ? Reach.CAUSAL : Reach.ALL));
    return x.reshape(Shape.of(channels, positions));
  }

  /**
   * Many small blocks cost memory as few large ones do, so on a long input the two are balanced.
   */
  private static int queryBlock(LayerContext context, int positions) {
    double balanced =
        Math.sqrt(
            (double) BYTES_PER_BLOCK_AND_KEY * positions / BYTES_PER_SCORE / context.get(HEADS));
    return Math.max(LEAST_QUERY_BLOCK, Integer.highestOneBit((int) balanced));
  }

  /** The layer on {@link #tokens}; the names of its weights start with {@code prefix}. */
  static Node apply(LayerContext context, String prefix, Node x) {
    int channels = x.shape().get(0);
    int positions = x.shape().get(1);
    int width = channels / context.get(HEADS);
    Shape heads = Shape.of(context.get(HEADS), width, positions);
    Node all = project(context, prefix + "in_proj_", x, 3 * channels);
    IntFunction<Node> third =
        index -> parts(all.slice(0, index * channels, (index + 1) * channels).reshape(heads));
    Node queries = third.apply(0).times(1 / Math.sqrt(width));
    Node keys = third.apply(1);
    Node values = third.apply(2);
    List<Node> blocks = new ArrayList<>();
    int block = Node.isForAnySize() ? positions : queryBlock(context, positions);
    for (int from = 0; from < positions; from += block) {
      int to = Math.min(positions, from + block);
      int seen = context.get(CAUSAL) ? to : positions;
      blocks.add(
          attend(
              context,
              queries.slice(2, from, to),
              keys.slice(2, 0, seen),
              values.slice(2, 0, seen)));
    }
    Node mixed = Node.concat(2, blocks);
    if (x.domain() == Domain.COMPLEX) {
      mixed =
          Node.map(
              "x + i * y",
              Map.of("x", mixed.slice(1, 0, width), "y", mixed.slice(1, width, 2 * width)));
    }
    return project(context, prefix + "out_proj.", mixed.reshape(x.shape()), channels);
  }

  /** W x + b at each position. */
  static Node project(LayerContext context, String prefix, Node x, int channels) {
    Node weight = context.weight(prefix + "weight", Shape.of(channels, x.shape().get(0)));
    return Bias.add(context, prefix + "bias", Node.contract("oi,it->ot", weight, x), weight);
  }

  /** Re(qᴴk) is the real product of the stacked parts, at half the cost of a complex one. */
  private static Node parts(Node heads) {
    return heads.domain() == Domain.REAL
        ? heads
        : Node.concat(1, List.of(heads.map("re(z)"), heads.map("im(z)")));
  }

  /** For a block of queries; under a causal mask they stand at the last positions of the keys. */
  private static Node attend(LayerContext context, Node queries, Node keys, Node values) {
    Node scores = Node.contract("hds,hdt->hst", keys, queries);
    if (context.get(CAUSAL)) {
      int seen = keys.shape().get(2);
      Node places = Node.range(seen);
      scores =
          Node.map(
              "where(key > query, never, z)",
              Map.of(
                  "z", scores,
                  "key", places.withRank(2),
                  "query", places.slice(0, seen - queries.shape().get(2), seen),
                  "never", Node.constant(Double.NEGATIVE_INFINITY)));
    }
    Node weights = Node.map("exp(z - top)", Map.of("z", scores, "top", scores.detach().max(1)));
    Node kept = Dropout.entries(context, weights, context.get(DROPOUT));
    // Dividing last touches far fewer numbers than dividing the weights.
    return Node.contract("hds,hst->hdt", values, kept).over(weights.sum(1));
  }
}
