package dev.argand.train.optim;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Options;
import java.util.Map;

/** A full-batch optimiser. It never moves to weights whose loss is higher or not finite. */
public interface Minimizer {
  /** L-BFGS with a strong Wolfe line search, remembering the last {@code history} steps. */
  static Minimizer lbfgs(int history) {
    return new Lbfgs(history);
  }

  /**
   * Levenberg–Marquardt, for squared losses.
   *
   * @param refinements L-BFGS steps after each damped step, preconditioned by its matrix
   * @param rowsPerWeight the rows of the Jacobian that it spends on each weight at most
   * @param seed fixes the estimates of the curvature
   */
  static Minimizer levenbergMarquardt(int refinements, int rowsPerWeight, long seed) {
    return new LevenbergMarquardt(refinements, rowsPerWeight, seed);
  }

  /** One iteration. The objective must be the same function each time. */
  Point step(Objective objective, Point from);

  /** Whether it asks its objective for the curvature. */
  default boolean needsCurvature() {
    return false;
  }

  /** All that it remembers, as real tensors. */
  Map<String, Tensor> state();

  /** Returns to a {@link #state}. */
  void restore(Map<String, Tensor> state);

  /**
   * Weights with their loss. A step that finds nothing lower returns the point that it was given.
   *
   * @param weights the weights, which nobody changes afterwards
   * @param slope the loss and gradient there
   */
  @SuppressWarnings("ArrayRecordComponent") // Never changed.
  record Point(double[] weights, Objective.Slope slope) {
    /** Evaluates an objective. */
    public static Point of(Objective objective, double[] weights) {
      return new Point(weights, objective.slope(weights));
    }

    /** The loss. */
    public double loss() {
      return slope.loss();
    }
  }

  /** An {@link Optimizer} whose every step reads all the data, so it has no update for a batch. */
  interface FullBatchOptimizer extends Optimizer {
    /** A minimiser for one run; the seed fixes whatever it draws. */
    Minimizer minimizer(Options options, long seed);

    @Override
    default Node update(Step step) {
      throw new ArgandException(name() + " steps over all the data, so it needs a Trainer's run");
    }
  }
}
