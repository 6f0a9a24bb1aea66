package dev.argand.plugin.activations;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;

/** Holomorphic off its cut, and universal through the jump across it. */
public final class Zlogz extends AbstractPlugin implements Activation {
  public Zlogz() {
    super("zlogz", "z Log z, and 0 on the real axis up to 0");
  }

  @Override
  public Formula formula(ActivationContext context) {
    String cut = context.domain() == Domain.REAL ? "z <= 0" : "im(z) == 0 and re(z) <= 0";
    return Formula.parse("where(" + cut + ", 0, z * log(z))");
  }
}
