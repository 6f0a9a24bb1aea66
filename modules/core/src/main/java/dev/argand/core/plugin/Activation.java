package dev.argand.core.plugin;

import dev.argand.core.formula.Formula;
import java.util.Set;

/**
 * A function applied to each entry. A service: its gradient, its kernels and its universality
 * verdict all come from the formula. It is a layer by its name.
 */
public interface Activation extends Plugin {
  /**
   * The function, as a formula in {@code z}. It may also name the {@linkplain
   * ActivationContext#parameter learned parameters} and any option whose value is a number, with
   * {@code _} for {@code -}.
   */
  Formula formula(ActivationContext context);

  /** What kind of function it is, for code that reasons about models. */
  default Set<Layer.Trait> traits() {
    return Set.of();
  }
}
