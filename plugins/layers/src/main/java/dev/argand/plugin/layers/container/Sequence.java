package dev.argand.plugin.layers.container;

import static dev.argand.core.spec.LayerSpecs.LAYERS;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import java.util.List;

/** The layers in order. */
public final class Sequence extends AbstractPlugin implements Layer.Composite {

  public Sequence() {
    super("sequence", "The layers in order", LAYERS);
  }

  @Override
  public List<LayerSpec> expand(LayerContext context, Node x) {
    return context.get(LAYERS);
  }
}
