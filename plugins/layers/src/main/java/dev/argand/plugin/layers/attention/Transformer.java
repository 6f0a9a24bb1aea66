package dev.argand.plugin.layers.attention;

import static dev.argand.core.spec.LayerSpecs.TransformerSpec.ACTIVATION;
import static dev.argand.core.spec.LayerSpecs.TransformerSpec.HIDDEN;
import static dev.argand.core.spec.LayerSpecs.TransformerSpec.NORM_FIRST;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.HeadsSpec;
import dev.argand.core.spec.LayerSpecs.NormalizationSpec;
import dev.argand.core.spec.LayerSpecs.TransformerSpec;
import dev.argand.core.spec.LayerSpecs.WeightedSpec;
import dev.argand.plugin.layers.dropout.Dropout;
import dev.argand.plugin.layers.normalization.Normalizer;
import java.util.function.UnaryOperator;

/** An encoder block: attention, then two dense layers at each position, each as a residual step. */
public final class Transformer extends AbstractPlugin implements Layer {

  public Transformer() {
    super(
        "transformer",
        "An encoder block: attention and a two-layer network, both normalised and residual",
        HeadsSpec.HEADS,
        HIDDEN,
        ACTIVATION,
        HeadsSpec.CAUSAL,
        HeadsSpec.DROPOUT,
        NORM_FIRST,
        TransformerSpec.NORM_BIAS,
        NormalizationSpec.METHOD,
        NormalizationSpec.EPS,
        WeightedSpec.BIAS,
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
    UnaryOperator<Node> normalize =
        y -> normalizer.overChannels(y, norm, context.get(TransformerSpec.NORM_BIAS));
    Node sum = x.plus(drop(context, change.apply(first ? normalize.apply(x) : x)));
    return first ? sum : normalize.apply(sum);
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
    return Dropout.entries(context, x, context.get(HeadsSpec.DROPOUT));
  }
}
