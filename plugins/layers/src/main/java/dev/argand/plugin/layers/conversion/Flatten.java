package dev.argand.plugin.layers.conversion;

import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import java.util.Set;

/** All entries as channels, in row-major order. */
public final class Flatten extends AbstractPlugin implements Layer {
  public Flatten() {
    super("flatten", "All entries as channels, in row-major order");
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.RESHAPE);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    return x.reshape(Shape.of(x.shape().size()));
  }
}
