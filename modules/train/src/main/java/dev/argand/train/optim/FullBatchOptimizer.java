package dev.argand.train.optim;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Options;

/** An {@link Optimizer} whose every step reads all the data, so it has no update for a batch. */
public interface FullBatchOptimizer extends Optimizer {
  /** A minimiser for one run; the seed fixes whatever it draws. */
  Minimizer minimizer(Options options, long seed);

  @Override
  default Node update(Step step) {
    throw new ArgandException(name() + " steps over all the data, so it needs a Trainer's run");
  }
}
