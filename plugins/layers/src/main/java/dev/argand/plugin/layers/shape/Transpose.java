package dev.argand.plugin.layers.shape;

import dev.argand.core.ArgandException;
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
import java.util.stream.IntStream;

/** The axes in another order; the channels are axis 0. */
public final class Transpose extends AbstractPlugin implements Layer {
  public Transpose() {
    super(
        "transpose",
        "The axes in another order; by default the last two swapped",
        LayerSpecs.ORDER);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    int rank = SpatialAxes.spatial(x).length + 1;
    List<Integer> axes = IntStream.range(0, rank).boxed().toList();
    List<Integer> swapped = new ArrayList<>(axes);
    Collections.swap(swapped, rank - 2, rank - 1);
    List<Integer> order = context.options().find(LayerSpecs.ORDER).orElse(swapped);
    if (!order.stream().sorted().toList().equals(axes)) {
      throw new ArgandException(
          "the order %s must name each of the axes %s of the input %s once"
              .formatted(order, axes, x.shape()));
    }
    context.declare(Symmetry.NONE);
    context.declare(Collections.nCopies(rank - 1, Reach.ALL));
    return x.permute(order.stream().mapToInt(Integer::intValue).toArray());
  }
}
