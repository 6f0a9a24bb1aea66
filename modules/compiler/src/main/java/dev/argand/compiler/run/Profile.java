package dev.argand.compiler.run;

import dev.argand.compiler.loop.Target;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a graph asks of the machine for each sample, from which its tiling follows. */
final class Profile {
  /** Less work than this, in operations, is done sooner than another thread could join in. */
  private static final double WORK_PER_THREAD = 150_000;

  /** The largest value of a tile should fit the second-level cache several times over. */
  private static final double VALUE_BYTES = 64 << 10;

  private static final int MAX_TILE = 256;

  /** With fewer, statements are too short for threads to share. */
  private static final int MANY_WEIGHTS = 1 << 15;

  private final int lanes;
  private final int bytes;
  private double work;
  private double vectorWork;
  private double sharedWork;
  private double stored;
  private double largest = 1;
  private double largestWeights;
  private int row = 1;
  private final boolean summing;
  private boolean strided;
  private boolean windowed;
  private int positions = 1;

  Profile(FlatGraph graph, Target target) {
    List<Node> nodes = graph.nodes();
    lanes = target instanceof Target.Simd simd ? simd.lanes() : 16;
    bytes = target.precision().bytes();
    // The terms of a shared weight's gradient go straight into the sum over the batch.
    Set<Node> summed = new HashSet<>();
    for (Node node : nodes.reversed()) {
      boolean adds =
          summed.contains(node)
              && node.primitive() instanceof Primitive.Elementwise(Formula.Call call, var _)
              && call.op() == Op.ADD;
      if (adds || node.primitive() instanceof Primitive.BatchSum) {
        summed.addAll(node.inputs());
      }
      if (!adds && !graph.fallbacks().containsKey(node)) {
        count(node);
      }
    }
    summing = !summed.isEmpty();
    // Only samples can fill the lanes of a recurrence, however long the rows around it are.
    row = 2 * vectorWork > work ? 1 : windowed ? row : positions;
  }

  private void count(Node node) {
    strided |= Rows.areBrokenBy(node);
    if (node.primitive() instanceof Primitive.View) {
      windowed |= node.isBatched() && node.shape().rank() > node.inputs().getFirst().shape().rank();
      return;
    }
    double size = node.domain().parts() * node.shape().entries();
    if (node.primitive() instanceof Primitive.Reshape || isConjugate(node)) {
      return;
    }
    double operations =
        node.primitive() instanceof Primitive.Contract labels
            ? products(node, labels) * node.domain().parts() * node.domain().parts()
            : 8 * size;
    if (!node.isBatched()) {
      sharedWork += operations;
      largestWeights =
          node.primitive() instanceof Primitive.Variable
              ? Math.max(largestWeights, size)
              : largestWeights;
      return;
    }
    work += operations;
    if (node.inputs().stream().allMatch(input -> !input.isBatched() || input.shape().rank() < 2)) {
      vectorWork += operations;
    }
    // A contraction is stored only through what uses it: a weight's gradient never is.
    if (node.primitive() instanceof Primitive.Elementwise
        || node.primitive() instanceof Primitive.Input) {
      stored += size;
      if (size >= largest) {
        largest = size;
        row = node.shape().rank() < 2 ? 1 : node.shape().get(node.shape().rank() - 1);
        positions = node.shape().rank() < 2 ? 1 : node.shape().from(1).size();
      }
    }
  }

  private static boolean isConjugate(Node node) {
    return node.primitive() instanceof Primitive.Elementwise
        && node.inputs().size() == 1
        && node.inputs().getFirst().primitive() instanceof Primitive.View;
  }

  private static double products(Node node, Primitive.Contract labels) {
    double products = node.inputs().getFirst().shape().entries();
    for (int axis = 0; axis < labels.right().length(); axis++) {
      products *=
          labels.left().indexOf(labels.right().charAt(axis)) < 0
              ? node.inputs().getLast().shape().get(axis)
              : 1;
    }
    return products;
  }

  Tiling tiling(int batch, int threads) {
    int shares = Math.clamp((long) ((work * batch + sharedWork) / WORK_PER_THREAD), 1, threads);
    int unit = unit(batch);
    int perWorker = Math.ceilDiv(batch, shares);
    int tilesPerWorker = Math.ceilDiv(perWorker, Math.max(unit, preferredTile(unit, shares)));
    int tile = Math.ceilDiv(Math.ceilDiv(perWorker, tilesPerWorker), unit) * unit;
    if (unit == 1) {
      // A few samples would not fill the lanes, yet keep the rows from filling them.
      int whole = (tile + lanes / 2) / lanes * lanes;
      tile = whole > 0 && perWorker % whole == 0 ? whole : 1;
    }
    if (unit > 1
        && summing
        && batch <= MAX_TILE
        && largestWeights >= Math.max(MANY_WEIGHTS, largest * perWorker)
        && stored * batch <= numbersAllowed(1)) {
      // Threads share each statement, since a gradient for each would outweigh all its samples.
      tile = Math.ceilDiv(batch, unit) * unit;
    }
    int tiles = Math.ceilDiv(batch, tile);
    int workers = 4 * Math.min(tiles, shares) > 3 * shares ? Math.min(tiles, shares) : 1;
    return new Tiling(tile, workers, shares, tiles == workers);
  }

  /** Tiles are a multiple of this: the lanes hold samples unless positions can fill them. */
  private int unit(int batch) {
    boolean fits = stored * lanes <= numbersAllowed(1);
    if (batch == 1 || !fits) {
      return 1;
    }
    boolean longRows = row >= 4 * lanes && !strided;
    return longRows || (row >= lanes && 2 * batch < lanes) ? 1 : lanes;
  }

  private int preferredTile(int unit, int shares) {
    double cached = VALUE_BYTES / bytes / largest;
    // Each tile reads all weights and may add to their gradients, which wants enough samples to
    // pay.
    double paying =
        summing ? Math.max(16.0 * lanes / row, largestWeights / largest) : 8.0 * lanes / row;
    double tile =
        Math.min(
            Math.max(cached, paying),
            Math.min(MAX_TILE, numbersAllowed(shares) / Math.max(1, stored)));
    return Math.max(1, (int) tile / unit) * unit;
  }

  private double numbersAllowed(int shares) {
    return Math.min(1 << 28, 0x1p29 / bytes / shares);
  }
}
