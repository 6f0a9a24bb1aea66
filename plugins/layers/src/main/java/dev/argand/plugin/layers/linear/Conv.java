package dev.argand.plugin.layers.linear;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;

/** Cross-correlation in one to three dimensions. */
public final class Conv extends AbstractPlugin implements Layer {
  public Conv() {
    super("conv", "Cross-correlation in one to three dimensions", Kernel.options());
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Kernel kernel = Kernel.of(context, x);
    Node weight = kernel.weight(context, context.get(Kernel.CHANNELS), x.shape().get(0));
    return Bias.add(context, x.convolve(weight, kernel.geometry()), weight);
  }
}
