package dev.argand.plugin.layers.attention;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.HeadsSpec;
import dev.argand.core.spec.LayerSpecs.WeightedSpec;

/** Multi-head self-attention, with each position as a token. */
public final class Attention extends AbstractPlugin implements Layer {
  public Attention() {
    super(
        "attention",
        "Multi-head self-attention among the positions",
        HeadsSpec.HEADS,
        HeadsSpec.CAUSAL,
        HeadsSpec.DROPOUT,
        WeightedSpec.BIAS,
        Initializer.Scheme.OPTION);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    return SelfAttention.apply(context, "", SelfAttention.tokens(context, x)).reshape(x.shape());
  }
}
