package dev.argand.plugin.layers.selection;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;

/** Equal runs of neighbouring channels. */
public final class ChannelGroups {

  private ChannelGroups() {}

  /** [channels, *space] as [groups, channels / groups, *space]. */
  public static Node split(LayerContext context, Node x) {
    int groups = context.get(LayerSpecs.GROUPS);
    int channels = x.shape().get(0);
    if (channels % groups != 0) {
      throw new ArgandException(
          "groups (%s) must divide the input's channels (%s)".formatted(groups, channels));
    }
    return x.reshape(x.shape().from(1).prepend(groups, channels / groups));
  }
}
