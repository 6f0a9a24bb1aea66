package dev.argand.train.builtin.optimizer;

import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.train.optim.Minimizer;
import dev.argand.train.optim.Minimizer.FullBatchOptimizer;

/** L-BFGS with a strong Wolfe line search. */
public final class LbfgsOptimizer extends AbstractPlugin implements FullBatchOptimizer {
  public static final Option<Integer> HISTORY = Option.count("history").orElse(100);

  public LbfgsOptimizer() {
    super("lbfgs", "Full-batch L-BFGS", HISTORY, SharedOptions.WEIGHT_DECAY);
  }

  @Override
  public Minimizer minimizer(Options options, long seed) {
    return Minimizer.lbfgs(options.get(HISTORY));
  }
}
