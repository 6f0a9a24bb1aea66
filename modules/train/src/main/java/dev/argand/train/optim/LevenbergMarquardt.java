package dev.argand.train.optim;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.numerics.Cholesky;
import dev.argand.core.numerics.Vectors;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Damped Gauss–Newton steps, with the damping led by how well each step was foreseen. */
final class LevenbergMarquardt implements Minimizer {
  // The damping is relative to the mean of the curvature's diagonal.
  private static final double FIRST_DAMPING = 1;
  private static final double LEAST_DAMPING = 1e-15;
  private static final double MOST_DAMPING = 1e12;

  private static final int LEAST_ROWS = 2048;

  private final int refinements;
  private final int rowsPerWeight;
  private final long seed;
  private double damping = FIRST_DAMPING;
  private long steps;

  LevenbergMarquardt(int refinements, int rowsPerWeight, long seed) {
    this.rowsPerWeight = rowsPerWeight;
    this.refinements = refinements;
    this.seed = seed;
  }

  @Override
  public boolean needsCurvature() {
    return true;
  }

  @Override
  public Point step(Objective objective, Point from) {
    long rows = Math.max(LEAST_ROWS, (long) rowsPerWeight * from.weights().length);
    double[][] curvature = objective.curvature(from.weights(), 31 * seed + steps++, rows);
    double unit = 0;
    for (int row = 0; row < curvature.length; row++) {
      unit += curvature[row][row] / curvature.length;
    }
    for (double growth = 4; damping < MOST_DAMPING; damping *= growth, growth *= 2) {
      Optional<Cholesky> factor = Cholesky.of(curvature, damping * unit);
      if (factor.isEmpty()) {
        continue;
      }
      double[] gradient = from.slope().gradient();
      double[] uphill = factor.get().solve(gradient);
      Point to = Point.of(objective, Vectors.moved(from.weights(), -1, uphill));
      if (to.slope().isFinite() && to.loss() < from.loss()) {
        double foreseen =
            (Vectors.dot(gradient, uphill) + damping * unit * Vectors.dot(uphill, uphill)) / 2;
        double gain = (from.loss() - to.loss()) / foreseen;
        double change = Math.max(1 / 3.0, 1 - StrictMath.pow(2 * gain - 1, 3));
        damping = Math.max(LEAST_DAMPING, damping * change);
        return refine(objective, from, to, factor.get());
      }
    }
    return from;
  }

  /** A gradient costs far less than the matrix, so the matrix is worth using again. */
  private Point refine(Objective objective, Point from, Point to, Cholesky factor) {
    Lbfgs follower = new Lbfgs(refinements, factor::solve);
    follower.remember(from, to);
    for (int done = 0; done < refinements && to.loss() < from.loss(); done++) {
      from = to;
      to = follower.step(objective, from);
    }
    return to;
  }

  @Override
  public Map<String, Tensor> state() {
    return Map.of("damping", Tensor.real(Shape.of(2), damping, (double) steps));
  }

  @Override
  public void restore(Map<String, Tensor> state) {
    Tensor saved = Objects.requireNonNull(state.get("damping"));
    damping = saved.re(0);
    steps = (long) saved.re(1);
  }
}
