package dev.argand.plugin.layers.sampling;

import static dev.argand.core.spec.LayerSpecs.UpsampleSpec.FACTOR;
import static dev.argand.core.spec.LayerSpecs.UpsampleSpec.MODE;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs.Interpolation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Raises the resolution by a whole factor, with no weights. */
public final class Upsample extends AbstractPlugin implements Layer {

  public Upsample() {
    super(
        "upsample",
        "Raises the resolution by repeating, interpolating or adding zeros",
        FACTOR,
        MODE);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Interpolation mode = context.get(MODE);
    Node y = x;
    Symmetry symmetry = Symmetry.EQUIVARIANT;
    List<Reach> reaches = new ArrayList<>();
    for (int axis : SpatialAxes.spatial(x)) {
      int factor = context.perAxis(FACTOR).get(axis - 1);
      boolean periodic = context.periodic().get(axis - 1);
      if (factor == 1) {
        reaches.add(Reach.POINT);
        continue;
      }
      y =
          switch (mode) {
            case NEAREST -> repeat(y, axis, factor);
            case LINEAR -> interpolate(y, axis, factor, periodic);
            case ZEROS -> y.spread(axis, 0, factor, Shape.of(y.shape().get(axis), factor).size());
          };
      boolean linear = mode == Interpolation.LINEAR;
      symmetry = symmetry.then(linear && !periodic ? Symmetry.NONE : Symmetry.UP_TO_SHIFT);
      reaches.add(
          linear ? new Reach(2, 1, 1, factor, periodic) : new Reach(1, 0, 1, factor, false));
    }
    context.declare(symmetry);
    context.declare(reaches);
    return y;
  }

  private static Node repeat(Node x, int axis, int factor) {
    Node column = SpatialAxes.split(x, axis, 1);
    return SpatialAxes.merge(column.broadcastTo(column.shape().with(axis + 1, factor)), axis);
  }

  /** Each entry is the centre of its cell; past an end lies the other end, or the end itself. */
  private static Node interpolate(Node x, int axis, int factor, boolean periodic) {
    int size = x.shape().get(axis);
    Node first = x.slice(axis, 0, 1);
    Node last = x.slice(axis, size - 1, size);
    Node padded =
        SpatialAxes.split(
            Node.concat(axis, periodic ? List.of(last, x, first) : List.of(first, x, last)),
            axis,
            1);
    Node offset =
        Node.constant(Tensor.generateReal(Shape.of(factor), phase -> (phase + 0.5) / factor - 0.5));
    return SpatialAxes.merge(
        Node.map(
            "(1 - abs(t)) * here + abs(t) * where(t < 0, previous, next)",
            Map.of(
                "t", offset.withRank(x.shape().rank() - axis),
                "previous", padded.slice(axis, 0, size),
                "here", padded.slice(axis, 1, size + 1),
                "next", padded.slice(axis, 2, size + 2))),
        axis);
  }
}
