package dev.argand.train.optim;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.numerics.Vectors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Limited-memory BFGS. */
final class Lbfgs implements Minimizer {
  private final int history;
  private final UnaryOperator<double[]> preconditioner;
  private final List<Secant> secants = new ArrayList<>();

  /** A move, and the change in the gradient along it. */
  private static final class Secant {
    final double[] move;
    final double[] change;
    final double curvature;

    Secant(double[] move, double[] change) {
      this.move = move;
      this.change = change;
      this.curvature = Vectors.dot(move, change);
    }
  }

  Lbfgs(int history) {
    this(history, double[]::clone);
  }

  /** The preconditioner multiplies by a guess at the inverse Hessian, into a new array. */
  Lbfgs(int history, UnaryOperator<double[]> preconditioner) {
    this.history = history;
    this.preconditioner = preconditioner;
  }

  @Override
  public Point step(Objective objective, Point from) {
    double[] gradient = from.slope().gradient();
    double[] direction = direction(gradient);
    double length = secants.isEmpty() ? firstLength(from.loss(), direction) : 1;
    Point to = LineSearch.along(objective, from, direction, length);
    if (to.loss() < from.loss()) {
      remember(from, to);
    } else if (!secants.isEmpty()) {
      secants.clear();
      return step(objective, from);
    }
    return to;
  }

  /**
   * With no curvature known, a step moves the weights by at most 1. Small data have a small
   * gradient, so it is at least long enough to take the loss to 0 along the tangent.
   */
  private static double firstLength(double loss, double[] direction) {
    double squaredNorm = Vectors.dot(direction, direction);
    return Math.min(1 / Math.sqrt(squaredNorm), Math.max(1, Math.abs(loss) / squaredNorm));
  }

  void remember(Point from, Point to) {
    Secant secant =
        new Secant(
            Vectors.moved(to.weights(), -1, from.weights()),
            Vectors.moved(to.slope().gradient(), -1, from.slope().gradient()));
    if (secant.curvature > 0) {
      secants.add(secant);
    }
    if (secants.size() > history) {
      secants.removeFirst();
    }
  }

  private double[] direction(double[] gradient) {
    double[] direction = Vectors.scaled(-1, gradient);
    double[] amounts = new double[secants.size()];
    for (int index = secants.size() - 1; index >= 0; index--) {
      Secant secant = secants.get(index);
      amounts[index] = Vectors.dot(secant.move, direction) / secant.curvature;
      Vectors.add(direction, -amounts[index], secant.change, 0);
    }
    direction = preconditioner.apply(direction);
    if (!secants.isEmpty()) {
      Secant last = secants.getLast();
      double scale = last.curvature / Vectors.dot(last.change, preconditioner.apply(last.change));
      direction = Vectors.scaled(scale, direction);
    }
    for (int index = 0; index < secants.size(); index++) {
      Secant secant = secants.get(index);
      double taken = Vectors.dot(secant.change, direction) / secant.curvature;
      Vectors.add(direction, amounts[index] - taken, secant.move, 0);
    }
    return direction;
  }

  @Override
  public Map<String, Tensor> state() {
    Map<String, Tensor> state = new LinkedHashMap<>();
    for (int index = 0; index < secants.size(); index++) {
      Secant secant = secants.get(index);
      Shape shape = Shape.of(secant.move.length);
      state.put("move." + index, Tensor.real(shape, secant.move));
      state.put("change." + index, Tensor.real(shape, secant.change));
    }
    return state;
  }

  @Override
  public void restore(Map<String, Tensor> state) {
    secants.clear();
    for (int index = 0; state.containsKey("move." + index); index++) {
      secants.add(
          new Secant(
              Objects.requireNonNull(state.get("move." + index)).toDoubles(),
              Objects.requireNonNull(state.get("change." + index)).toDoubles()));
    }
  }
}
