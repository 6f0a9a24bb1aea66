package dev.argand.plugin.layers.sampling;

import static dev.argand.core.spec.LayerSpecs.LAYERS;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs;
import java.util.List;

/** Adaptive polyphase sampling around inner layers: down, the layers, and up onto the same grid. */
public final class Polyphase extends AbstractPlugin implements Layer {

  public Polyphase() {
    super(
        "polyphase",
        "Runs layers at a lower resolution and stays equivariant",
        LAYERS,
        LayerSpecs.POLYPHASE_STRIDE);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    List<Phase> phases = Phase.choose(context, x);
    Node coarse = Phase.down(phases, x);
    Node inner = context.apply(context.get(LAYERS), coarse);
    if (!inner.shape().from(1).equals(coarse.shape().from(1))) {
      throw new ArgandException(
          "the inner layers must keep the spatial size of "
              + coarse.shape()
              + ", but give "
              + inner.shape());
    }
    context.declare(Symmetry.EQUIVARIANT);
    context.declare(
        context.perAxis(LayerSpecs.POLYPHASE_STRIDE).stream()
            .map(stride -> new Reach(Reach.UNBOUNDED, Reach.UNBOUNDED, stride, stride, false))
            .toList());
    return Phase.up(phases, inner);
  }
}
