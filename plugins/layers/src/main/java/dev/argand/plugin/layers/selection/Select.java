package dev.argand.plugin.layers.selection;

import static dev.argand.core.spec.LayerSpecs.SelectSpec.CHANNELS;
import static dev.argand.core.spec.LayerSpecs.SelectSpec.FROM;
import static dev.argand.core.spec.LayerSpecs.SelectSpec.TO;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Options;
import java.util.ArrayList;
import java.util.List;

/** Picks channels by their numbers, in any order and any number of times. */
public final class Select extends AbstractPlugin implements Layer {

  public Select() {
    super("select", "The listed channels, or those from 'from' up to 'to'", CHANNELS, FROM, TO);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Options options = context.options();
    if (options.isGiven(CHANNELS) == (options.isGiven(FROM) || options.isGiven(TO))) {
      throw new ArgandException("give either 'channels', or a range by 'from' and 'to'");
    }
    if (!options.isGiven(CHANNELS)) {
      return range(x, options.get(FROM), options.find(TO).orElse(x.shape().get(0)));
    }
    List<Integer> channels = options.get(CHANNELS);
    List<Node> runs = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= channels.size(); end++) {
      if (end == channels.size() || channels.get(end) != channels.get(end - 1) + 1) {
        runs.add(range(x, channels.get(start), channels.get(end - 1) + 1L));
        start = end;
      }
    }
    return Node.concat(0, runs);
  }

  private static Node range(Node x, int from, long to) {
    int count = x.shape().get(0);
    if (from >= count || to > count) {
      throw new ArgandException(
          "there is no channel %s; the input has channels 0 to %s"
              .formatted(Math.max(from, to - 1), count - 1));
    }
    if (from >= to) {
      throw new ArgandException("'to' is the first channel left out, so it must exceed 'from'");
    }
    return x.slice(0, from, (int) to);
  }
}
