package dev.argand.plugin.layers.linear;

import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.InitScheme;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Option;

/** The learned value that a linear layer adds to each channel. */
final class Bias {
  static final Option<Boolean> OPTION = Option.flag("bias").orElse(true);

  private Bias() {}

  /** It starts as in PyTorch beside uniform weights, and at zero beside all others. */
  static Node add(LayerContext context, Node y, Node weight) {
    if (!context.get(OPTION)) {
      return y;
    }
    Initializer start =
        context.initScheme() == InitScheme.UNIFORM
            ? Initializer.uniform(1 / Math.sqrt(weight.shape().from(1).size()))
            : Initializer.zeros();
    Node bias = context.parameter("bias", Shape.of(y.shape().get(0)), y.domain(), start);
    return y.plus(bias.withRank(y.shape().rank()));
  }
}
