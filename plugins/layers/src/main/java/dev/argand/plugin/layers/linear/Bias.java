package dev.argand.plugin.layers.linear;

import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.WeightedSpec;
import java.util.Optional;

/** The learned value that a linear layer adds to each channel. */
public final class Bias {

  private Bias() {}

  static Node add(LayerContext context, Node y, Node weight) {
    return add(context, "bias", y, weight);
  }

  /** Adds it under another name than {@code bias}. */
  public static Node add(LayerContext context, String name, Node y, Node weight) {
    return of(context, name, y.shape().get(0), weight)
        .map(bias -> y.plus(bias.withRank(y.shape().rank())))
        .orElse(y);
  }

  /** It starts as in PyTorch beside uniform weights, and at zero beside all others. */
  public static Optional<Node> of(LayerContext context, String name, int channels, Node weight) {
    if (!context.get(WeightedSpec.BIAS)) {
      return Optional.empty();
    }
    Initializer start =
        context.initScheme() == Initializer.Scheme.UNIFORM
            ? Initializer.uniform(1 / Math.sqrt(weight.shape().from(1).size()))
            : Initializer.zeros();
    return Optional.of(context.parameter(name, Shape.of(channels), weight.domain(), start));
  }
}
