package dev.argand.plugin.layers.attention;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.plugin.layers.linear.Bias;

/** Multi-head self-attention, with each position as a token. */
public final class Attention extends AbstractPlugin implements Layer {
  public Attention() {
    super(
        "attention",
        "Multi-head self-attention among the positions",
        SelfAttention.HEADS,
        SelfAttention.CAUSAL,
        SelfAttention.DROPOUT,
        Bias.OPTION,
        Initializer.Scheme.OPTION);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    return SelfAttention.apply(context, "", SelfAttention.tokens(context, x)).reshape(x.shape());
  }
}
