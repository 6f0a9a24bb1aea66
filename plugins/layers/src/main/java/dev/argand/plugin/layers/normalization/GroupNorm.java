package dev.argand.plugin.layers.normalization;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;
import dev.argand.core.spec.LayerSpecs.NormalizationSpec;
import dev.argand.plugin.layers.selection.ChannelGroups;
import java.util.stream.IntStream;

/** Normalises each group of channels, over those channels and all of space. */
public final class GroupNorm extends AbstractPlugin implements Layer {
  public GroupNorm() {
    super(
        "group-norm",
        "Normalises each group of channels over its channels and space",
        LayerSpecs.GROUPS,
        NormalizationSpec.METHOD,
        NormalizationSpec.EPS,
        NormalizationSpec.AFFINE);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Node grouped = ChannelGroups.split(context, x);
    if (grouped.shape().from(1).size() == 1) {
      throw new ArgandException("a group of one value has no spread; use fewer groups");
    }
    int[] within = IntStream.range(1, grouped.shape().rank()).toArray();
    Normalizer normalizer = new Normalizer(context, x.domain());
    Moments moments = normalizer.measure(grouped, within);
    return normalizer.finish(normalizer.standardize(grouped, moments), 2, true).reshape(x.shape());
  }
}
