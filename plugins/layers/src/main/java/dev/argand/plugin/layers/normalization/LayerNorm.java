package dev.argand.plugin.layers.normalization;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.NormalizationSpec;
import java.util.Set;

/** Normalises over the channels, at each position of each sample. */
public final class LayerNorm extends AbstractPlugin implements Layer {
  public LayerNorm() {
    super(
        "layer-norm",
        "Normalises over the channels at each position",
        NormalizationSpec.METHOD,
        NormalizationSpec.EPS,
        NormalizationSpec.AFFINE);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.CHANNEL_STATISTICS);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    if (x.shape().get(0) == 1) {
      throw new ArgandException(
          "one channel has no spread, so the output would be constant;"
              + " 'group-norm' normalises over space too");
    }
    Normalizer normalizer = new Normalizer(context, x.domain());
    Moments moments = normalizer.measure(x, 0);
    return normalizer.finish(normalizer.standardize(x, moments), 1, true);
  }
}
