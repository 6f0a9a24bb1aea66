package dev.argand.theory.construct;

import dev.argand.compiler.FormulaEvaluator;
import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.theory.algebra.LeastSquares;
import dev.argand.theory.algebra.Numbers;
import dev.argand.theory.construct.Approximator.Region;
import java.util.List;
import java.util.function.UnaryOperator;

/** A function to be approximated on a region. */
final class Target {
  private static final double RIDGE = 1e-15;

  /** Weights of some functions, and the largest error of their sum. */
  record Fit(List<Complex> weights, double error) {}

  final Formula formula;
  final Region region;
  private final FormulaEvaluator evaluator;

  Target(Formula formula, Region region) {
    this.formula = formula;
    this.region = region;
    this.evaluator = FormulaEvaluator.of(formula, List.of("z"));
  }

  List<Complex> at(List<Complex> points) {
    return points.stream().map(this::at).toList();
  }

  private Complex at(Complex point) {
    Complex value = evaluator.at(point);
    if (!Double.isFinite(value.abs())) {
      throw new ArgandException("the function has no finite value at " + point);
    }
    return value;
  }

  /** The least-squares combination of functions of the normalised coordinate. */
  Fit fit(List<UnaryOperator<Complex>> basis) {
    int size = basis.size();
    List<Complex> points = region.lattice(200 + 6 * size);
    Tensor features =
        Tensor.generateComplex(
            Shape.of(points.size(), size),
            at -> basis.get(at % size).apply(region.normalised(points.get(at / size))));
    List<Complex> values = at(points);
    LeastSquares problem = new LeastSquares(size);
    problem.add(features, values);
    List<Complex> weights = problem.solve(RIDGE * size);
    double error = 0;
    for (int point = 0; point < points.size(); point++) {
      Complex gap = values.get(point);
      for (int index = 0; index < size; index++) {
        gap = gap.minus(weights.get(index).times(features.get(point * size + index)));
      }
      error = Math.max(error, gap.abs());
    }
    return new Fit(weights, error);
  }

  /** The map from the region to the unit disc. */
  DenseNetwork normalisation() {
    return DenseNetwork.affine(
        List.of(new Complex(1 / region.radius(), 0)), List.of(region.normalised(Numbers.ZERO)));
  }
}
