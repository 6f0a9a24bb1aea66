package dev.argand.plugin.activations;

import static dev.argand.core.spec.LayerSpecs.FUNCTION;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.LayerSpec;

/** A real function applied to the modulus, with the phase kept. */
public final class Polar extends AbstractPlugin implements Activation {

  public Polar() {
    super("polar", "f(|z|) z/|z|, for any real activation or formula f", FUNCTION);
  }

  @Override
  public Formula formula(ActivationContext context) {
    LayerSpec function = context.get(FUNCTION);
    Formula modulus = Formula.z().apply(Op.ABS);
    // A typed formula is checked with |z| in place, so sqrt(z) and log(1 + z) count as real.
    Formula radius =
        TypedFormula.withArgument(function, modulus)
            .map(typed -> context.activation(typed, Domain.REAL))
            .orElseGet(() -> context.activation(function, Domain.REAL).substitute("z", modulus));
    // The function or its slope may be infinite at 0, which a phase of 0 would not cancel.
    return Formula.where(
        Formula.call(Op.EQUAL, modulus, Formula.of(0)),
        Formula.of(0),
        radius.times(Formula.z().apply(Op.PHASE)));
  }
}
