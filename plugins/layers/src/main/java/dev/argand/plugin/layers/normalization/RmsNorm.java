package dev.argand.plugin.layers.normalization;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Option;
import dev.argand.core.spec.LayerSpecs.NormalizationSpec;
import dev.argand.core.spec.LayerSpecs.Spread;
import java.util.Set;

/** Scales the channels at each position to unit power, with no centring and no bias. */
public final class RmsNorm extends AbstractPlugin implements Layer {
  private static final Option<Spread> METHOD = NormalizationSpec.METHOD.orElse(Spread.MODULUS);

  public RmsNorm() {
    super(
        "rms-norm",
        "Divides by the root mean square of the channels at each position",
        METHOD,
        NormalizationSpec.EPS,
        NormalizationSpec.AFFINE);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.CHANNEL_STATISTICS);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    if (x.domain() == Domain.REAL) {
      context.differsFromPyTorch(NormalizationSpec.EPS, "1.1920929e-7");
    }
    Normalizer normalizer = new Normalizer(context, x.domain(), context.get(METHOD));
    Moments moments = normalizer.measureAboutZero(x, 0);
    return normalizer.finish(normalizer.standardize(x, moments), 1, false);
  }
}
