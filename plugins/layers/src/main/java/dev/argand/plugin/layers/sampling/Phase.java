package dev.argand.plugin.layers.sampling;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The coarse grid that adaptive sampling chose along one axis: the one through the input's {@link
 * Landmark}.
 *
 * @param axis the axis
 * @param stride the distance between the grid's points
 * @param share each phase's weight, shaped to broadcast over the axis as {@link SpatialAxes#split}
 *     has it: 1 for the chosen phase, or equal parts for phases that tie
 */
record Phase(int axis, int stride, Node share) {

  /** The choice along each axis that has a stride. */
  static List<Phase> choose(LayerContext context, Node x) {
    Node landmark = Landmark.of(x);
    List<Phase> phases = new ArrayList<>();
    for (int axis : SpatialAxes.spatial(x)) {
      int stride = context.perAxis(LayerSpecs.POLYPHASE_STRIDE).get(axis - 1);
      if (x.shape().get(axis) % stride != 0) {
        throw new ArgandException(
            "the stride %s must divide the size %s, or shifts would change the result"
                .formatted(stride, x.shape().get(axis)));
      }
      if (stride > 1) {
        int[] others =
            IntStream.rangeClosed(0, x.shape().rank()).filter(a -> a != axis + 1).toArray();
        Node chosen = SpatialAxes.split(landmark, axis, stride).max(others);
        phases.add(new Phase(axis, stride, chosen.over(chosen.sum(axis + 1))));
      }
    }
    return phases;
  }

  /** The entries on the chosen grids. */
  static Node down(List<Phase> phases, Node x) {
    Node coarse = x;
    for (Phase phase : phases) {
      coarse = phase.down(coarse);
    }
    return coarse;
  }

  /** The entries put back on the chosen grids, among zeros. */
  static Node up(List<Phase> phases, Node coarse) {
    Node fine = coarse;
    for (Phase phase : phases.reversed()) {
      fine =
          SpatialAxes.merge(SpatialAxes.split(fine, phase.axis, 1).times(phase.share), phase.axis);
    }
    return fine;
  }

  private Node down(Node x) {
    Node picked =
        SpatialAxes.merge(SpatialAxes.split(x, axis, stride).times(share).sum(axis + 1), axis);
    // Tied phases are shifted copies of each other. Averaged entry by entry they would depend on
    // where the axis starts; averaged over the whole axis they do not.
    return Node.map(
        "where(largest < 1, mean, picked)",
        Map.of(
            "largest", SpatialAxes.merge(share.max(axis + 1), axis),
            "mean", picked.mean(axis),
            "picked", picked));
  }
}
