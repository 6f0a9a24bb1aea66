package dev.argand.plugin.layers.shape;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs;
import dev.argand.plugin.layers.sampling.SpatialAxes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Appends a channel for each spatial axis that says where a position lies along it. */
public final class Coordinates extends AbstractPlugin implements Layer {
  public Coordinates() {
    super(
        "coordinates",
        "Appends each position's coordinates, from 0 to 1, as channels",
        LayerSpecs.ENDPOINT);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    List<Node> channels = new ArrayList<>(List.of(x));
    for (int axis : SpatialAxes.spatial(x)) {
      int size = x.shape().get(axis);
      double steps = context.get(LayerSpecs.ENDPOINT) ? Math.max(1, size - 1) : size;
      Node ramp = Node.constant(Tensor.generateReal(Shape.of(size), at -> at / steps));
      channels.add(ramp.withRank(x.shape().rank() - axis).broadcastTo(x.shape().with(0, 1)));
    }
    // A coordinate depends on where both ends are, so no piece can stand for the whole.
    context.declare(Symmetry.NONE);
    context.declare(Collections.nCopies(x.shape().rank() - 1, Reach.ALL));
    return Node.concat(0, channels);
  }
}
