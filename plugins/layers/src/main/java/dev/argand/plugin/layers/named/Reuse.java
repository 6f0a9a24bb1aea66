package dev.argand.plugin.layers.named;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;

/** Applies a named item again, with its weights. */
public final class Reuse extends AbstractPlugin implements Layer {
  public Reuse() {
    super("reuse", "The item of this name again, with the same weights", LayerSpecs.REUSED);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    return context.reuse(context.get(LayerSpecs.REUSED), x);
  }
}
