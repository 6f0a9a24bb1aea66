package dev.argand.train.builtin.optimizer;

import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.train.optim.Minimizer;
import dev.argand.train.optim.Minimizer.FullBatchOptimizer;

/** Damped Gauss–Newton steps, for losses that are sums of squares. */
public final class LevenbergMarquardtOptimizer extends AbstractPlugin
    implements FullBatchOptimizer {
  public static final Option<Integer> SKETCH = Option.integer("sketch", 1, 1 << 16).orElse(8);
  public static final Option<Integer> REFINE =
      Option.integer("refine", 0, Integer.MAX_VALUE).orElse(0);

  public LevenbergMarquardtOptimizer() {
    super(
        "levenberg-marquardt",
        "Full-batch damped Gauss-Newton steps",
        SKETCH,
        REFINE,
        SharedOptions.WEIGHT_DECAY);
  }

  @Override
  public Minimizer minimizer(Options options, long seed) {
    return Minimizer.levenbergMarquardt(options.get(REFINE), options.get(SKETCH), seed);
  }
}
