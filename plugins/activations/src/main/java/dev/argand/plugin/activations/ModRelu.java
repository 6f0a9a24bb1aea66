package dev.argand.plugin.activations;

import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Layer;
import dev.argand.core.spec.LayerSpecs;
import java.util.Set;

/** A ReLU on the modulus, with a learned threshold for each channel. */
public final class ModRelu extends AbstractPlugin implements Activation {

  public ModRelu() {
    super("modrelu", "max(0, |z| + bias) z/|z|, with a learned bias", LayerSpecs.MODRELU_BIAS);
  }

  @Override
  public Set<Layer.Trait> traits() {
    return Set.of(Layer.Trait.RECTIFIER);
  }

  @Override
  public Formula formula(ActivationContext context) {
    context.parameter("bias", context.get(LayerSpecs.MODRELU_BIAS));
    return Formula.parse("max(0, abs(z) + bias) * phase(z)");
  }
}
