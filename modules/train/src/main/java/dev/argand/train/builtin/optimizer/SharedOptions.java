package dev.argand.train.builtin.optimizer;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Option;

/** Options that several optimisers take, each with a default of its own. */
public final class SharedOptions {
  public static final Option<Double> MOMENTUM = fraction("momentum").optional();

  public static final Option<Double> WEIGHT_DECAY =
      Option.number("weight-decay").where(decay -> decay >= 0, "a number, 0 or more").optional();

  private SharedOptions() {}

  static Option<Double> fraction(String name) {
    return Option.number(name).where(part -> part >= 0 && part < 1, "a number from 0 to below 1");
  }

  /** The gradient of the loss with the L2 penalty. */
  static Node penalizedGradient(Optimizer.Step step) {
    double decay = step.options().find(WEIGHT_DECAY).orElse(0.0);
    return decay == 0 ? step.gradient() : step.gradient().plus(step.weight().times(decay));
  }
}
