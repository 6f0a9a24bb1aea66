package dev.argand.plugin.layers.sampling;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs;
import java.util.List;

/** Adaptive polyphase downsampling: a shifted input gives a shifted output. */
public final class PolyphaseDown extends AbstractPlugin implements Layer {
  public PolyphaseDown() {
    super(
        "polyphase-down",
        "Downsamples on a grid that moves with the input",
        LayerSpecs.POLYPHASE_STRIDE);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    List<Phase> phases = Phase.choose(context, x);
    context.declare(phases.isEmpty() ? Symmetry.EQUIVARIANT : Symmetry.UP_TO_SHIFT);
    context.declare(
        context.perAxis(LayerSpecs.POLYPHASE_STRIDE).stream()
            .map(stride -> new Reach(Reach.UNBOUNDED, Reach.UNBOUNDED, stride, 1, false))
            .toList());
    return Phase.down(phases, x);
  }
}
