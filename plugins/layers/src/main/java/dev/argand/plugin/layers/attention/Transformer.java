package dev.argand.plugin.layers.attention;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.plugin.layers.dropout.Dropout;
import dev.argand.plugin.layers.linear.Bias;
import dev.argand.plugin.layers.normalization.Normalizer;
import java.util.function.UnaryOperator;

/** An encoder block: attention, then two dense layers at each position, each as a residual step. */
public final class Transformer extends AbstractPlugin implements Layer {
  private static final Option<Integer> HIDDEN = Option.count("hidden").optional();
  private static final Option<LayerSpec> ACTIVATION =
      Option.activation("activation").orElse(LayerSpec.of("split", "gelu"));
  private static final Option<Boolean> NORM_FIRST = Option.flag("norm-first").orElse(true);

  public Transformer() {
    super(
        "transformer",
        "An encoder block: attention and a two-layer network, both normalised and residual",
        SelfAttention.HEADS,
        HIDDEN,
        ACTIVATION,
        SelfAttention.CAUSAL,
        SelfAttention.DROPOUT,
        NORM_FIRST,
        Normalizer.METHOD,
        Normalizer.EPS,
        Bias.OPTION,
        Initializer.Scheme.OPTION);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    if (x.domain() == Domain.REAL) {
      context.differsFromPyTorch(ACTIVATION, "relu");
      context.differsFromPyTorch(NORM_FIRST, "false");
    }
    Node tokens = SelfAttention.tokens(context, x);
    Node attended =
        residual(context, "norm1.", tokens, y -> SelfAttention.apply(context, "self_attn.", y));
    return residual(context, "norm2.", attended, y -> feedForward(context, y)).reshape(x.shape());
  }

  private static Node residual(
      LayerContext context, String norm, Node x, UnaryOperator<Node> change) {
    Normalizer normalizer = new Normalizer(context, x.domain());
    boolean first = context.get(NORM_FIRST);
    Node sum = x.plus(drop(context, change.apply(first ? normalizer.overChannels(x, norm) : x)));
    return first ? sum : normalizer.overChannels(sum, norm);
  }

  private static Node feedForward(LayerContext context, Node x) {
    int channels = x.shape().get(0);
    int width = context.options().find(HIDDEN).orElse(Math.multiplyExact(4, channels));
    Node hidden = SelfAttention.project(context, "linear1.", x, width);
    Node active =
        context
            .registry()
            .activation(context.get(ACTIVATION), x.domain())
            .apply(context, "activation.", hidden);
    return SelfAttention.project(context, "linear2.", drop(context, active), channels);
  }

  private static Node drop(LayerContext context, Node x) {
    return Dropout.entries(context, x, context.get(SelfAttention.DROPOUT));
  }
}
