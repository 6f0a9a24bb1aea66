package dev.argand.plugin.layers.sampling;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds a position that moves with the input: where the modulus is largest, and among several such
 * the one with the largest fingerprint.
 *
 * <p>Positions are compared only through maxima. A sum over positions, such as a phase's 2-norm,
 * rounds differently after a shift, and so could change the choice.
 */
final class Landmark {
  /** Moduli this close to the largest count as equal, so rounding in earlier layers has no say. */
  private static final double NEARLY = 0.9999;

  /** A graph for any size has the passes for axes up to this long. */
  private static final int ANY_SIZE = 1 << 16;

  private record Pass(int axis, int distance, Node weight) {}

  private Landmark() {}

  /**
   * [1, *space]: 1 at the landmark and 0 elsewhere. A pattern that repeats has one in each copy.
   */
  static Node of(Node input) {
    int[] space = SpatialAxes.spatial(input);
    Node x = input.detach();
    Node modulus = x.map("abs(z)").max(0);
    Node key =
        Node.map(
            "where(modulus < least, out, print)",
            Map.of(
                "modulus", modulus,
                "least", modulus.max(space).times(NEARLY),
                "out", Node.constant(Double.NEGATIVE_INFINITY),
                "print", fingerprint(x)));
    return Node.map("where(key < top, 0, 1)", Map.of("key", key, "top", key.max(space)));
  }

  /**
   * At each position, a weighted sum of the whole input as seen from there. Doubling the distance
   * at each pass covers an axis of size n in log n passes over one channel.
   */
  private static Node fingerprint(Node x) {
    int channels = x.shape().get(0);
    Node mix = Node.constant(Tensor.generateReal(Shape.of(channels), Landmark::weight));
    Node print =
        Node.map(
                "mix * (re(z) + 0.4342944819 * im(z))",
                Map.of("z", x, "mix", mix.withRank(x.shape().rank())))
            .sum(0);
    for (Pass pass : Node.isForAnySize() ? passesForAnySize(x) : passes(x)) {
      Node there = print.roll(pass.axis, pass.distance);
      print =
          Node.map(
              "here - weight * there",
              Map.of("here", print, "weight", pass.weight, "there", there));
    }
    return print;
  }

  private static List<Pass> passes(Node x) {
    List<Pass> passes = new ArrayList<>();
    for (int axis : SpatialAxes.spatial(x)) {
      for (long distance = 1; distance < x.shape().get(axis); distance *= 2) {
        // An array rather than a number in the formula, so that all passes share one kernel.
        Tensor weight = Tensor.real(Shape.SCALAR, weight(x.shape().get(0) + passes.size()));
        passes.add(new Pass(axis, (int) distance, Node.constant(weight)));
      }
    }
    return passes;
  }

  /** The same passes, among idle ones of weight 0 that longer axes would need. */
  private static List<Pass> passesForAnySize(Node x) {
    Tensor table =
        Tensor.generateReal(
            Shape.of(Integer.SIZE * x.shape().rank()), pass -> weight(x.shape().get(0) + pass));
    List<Pass> passes = new ArrayList<>();
    Node done = Node.constant(0).withRank(1);
    for (int axis : SpatialAxes.spatial(x)) {
      int size = x.shape().get(axis);
      for (long distance = 1; distance < Math.max(size, ANY_SIZE); distance *= 2) {
        Node isUsed = Node.constant(size).map("where(z > " + distance + ", 1, 0)");
        passes.add(
            new Pass(axis, (int) distance, Node.constant(table).gather(0, done).times(isUsed)));
        done = done.plus(isUsed);
      }
    }
    return passes;
  }

  /** Unrelated numbers a little below 1: no frequency is cancelled and no distance is forgotten. */
  private static double weight(int index) {
    return 0.8 + 0.15 * Math.sin((index + 1.0) * (index + 1.0));
  }
}
