package dev.argand.plugin.layers.linear;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs.EmbeddingSpec;
import java.util.Collections;

/**
 * A learned vector for each whole number, as {@code torch.nn.Embedding} with the vector as
 * channels.
 */
public final class Embedding extends AbstractPlugin implements Layer {
  public Embedding() {
    super(
        "embedding",
        "A learned vector for each index",
        EmbeddingSpec.ENTRIES,
        EmbeddingSpec.CHANNELS,
        EmbeddingSpec.TYPE);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    if (x.domain() != Domain.REAL) {
      throw new ArgandException("the input must be real, since it holds indices");
    }
    int width = context.get(EmbeddingSpec.CHANNELS);
    int inputs = x.shape().get(0);
    Node table =
        context.parameter(
            "weight",
            Shape.of(context.get(EmbeddingSpec.ENTRIES), width),
            context.get(EmbeddingSpec.TYPE),
            Initializer.normal(1));
    Node vectors = table.gather(0, x.reshape(Shape.of(x.shape().size(), 1)));
    context.declare(Symmetry.EQUIVARIANT);
    context.declare(Collections.nCopies(x.shape().rank() - 1, Reach.POINT));
    return vectors
        .reshape(Shape.of(inputs, x.shape().from(1).size(), width))
        .permute(0, 2, 1)
        .reshape(x.shape().with(0, Math.multiplyExact(inputs, width)));
  }
}
