package com.example;

import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Option;

/** Keeps the phase, and limits the modulus softly. */
public final class Saturate extends AbstractPlugin implements Activation {
  private static final Option<Double> LEVEL =
      Option.number("level").where(level -> level > 0, "a positive number").orElse(1.0);

  public Saturate() {
    super("saturate", "z / (1 + |z| / level)", LEVEL);
  }

  @Override
  public Formula formula(ActivationContext context) {
    return Formula.parse("z / (1 + abs(z) / level)");
  }
}
