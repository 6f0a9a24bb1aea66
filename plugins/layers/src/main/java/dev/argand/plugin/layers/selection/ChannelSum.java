package dev.argand.plugin.layers.selection;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;

/** Adds the channels of each group, as when the images of several coils are combined. */
public final class ChannelSum extends AbstractPlugin implements Layer {
  public ChannelSum() {
    super("channel-sum", "The sum of all channels, or of each group", LayerSpecs.GROUPS);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Node sums = ChannelGroups.split(context, x).sum(1);
    return sums.reshape(x.shape().with(0, sums.shape().get(0)));
  }
}
