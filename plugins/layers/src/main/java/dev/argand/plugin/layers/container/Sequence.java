package dev.argand.plugin.layers.container;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import java.util.List;

/** The layers in order. */
public final class Sequence extends AbstractPlugin implements Layer.Composite {
  static final Option<List<LayerSpec>> LAYERS = Option.layers("layers");

  public Sequence() {
    super("sequence", "The layers in order", LAYERS);
  }

  @Override
  public List<LayerSpec> expand(LayerContext context, Node x) {
    return context.get(LAYERS);
  }
}
