package dev.argand.theory.construct;

import dev.argand.compiler.FormulaEvaluator;
import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.theory.algebra.Numbers;
import dev.argand.theory.algebra.Polynomial;
import dev.argand.theory.construct.Approximator.Region;
import dev.argand.theory.construct.Features.Neuron;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Extracts polynomials on the unit disc from an activation (Voigtlaender, Lemmas 4.2 and 4.3).
 *
 * <p>The derivative ∂ᵐ ∂̄ˡ of w ↦ σ(θ + w u) at 0 is a multiple of uᵐ ūˡ, and a difference quotient
 * for it is a network. Here the weights w lie on circles: a Fourier sum round each circle picks m −
 * l, and a combination of the circles picks m + l. Where σ is too rough for that, a weighted sum of
 * its translates, a mollified σ, takes its place.
 */
final class Monomials {
  private static final List<Complex> CHECKS = Region.UNIT_DISC.lattice(32);
  private static final List<Integer> TRANSLATES = List.of(89, 377, 987);
  private static final int MOST_NEURONS = 40_000;

  /** A network and the error expected of it. */
  record Candidate(List<Neuron> neurons, List<Complex> outputs, Complex constant, double error) {
    DenseNetwork network(LayerSpec activation) {
      return DenseNetwork.affine(
              neurons.stream().map(Neuron::weight).toList(),
              neurons.stream().map(Neuron::bias).toList())
          .then(activation, DenseNetwork.affine(outputs, List.of(constant)));
    }

    Candidate better(Candidate other) {
      return other.error < error || Double.isNaN(error) ? other : this;
    }
  }

  /** One term of a mollifier. */
  private record Translate(Complex shift, double weight) {}

  private final FormulaEvaluator activation;
  private final double rounding;

  Monomials(Formula activation, Precision precision) {
    this.activation = FormulaEvaluator.of(activation, List.of("z"));
    this.rounding = precision == Precision.SINGLE ? 0x1p-24 : 0x1p-53;
  }

  /** The best network found, with no mollifier if that gives an error within {@code enough}. */
  Candidate extract(Polynomial polynomial, double enough) {
    List<Translate> none = List.of(new Translate(Numbers.ZERO, 1));
    Candidate best = attempt(polynomial, Numbers.ONE, 1, none);
    for (int turn = 0; turn < 16; turn++) {
      Complex base = Complex.polar(0.3 + 0.11 * turn, 0.7 + 2.4 * turn);
      for (double step = 2; step > 0.004; step /= 1.6) {
        best = best.better(attempt(polynomial, base, step, none));
      }
    }
    int stencil = best.neurons.size();
    for (int count : TRANSLATES) {
      if (best.error <= enough || stencil * count > MOST_NEURONS) {
        break;
      }
      for (Complex base :
          List.of(new Complex(0.1, 0.2), new Complex(-0.4, 0.1), new Complex(-2, 0.15))) {
        for (double step : List.of(0.5, 0.25)) {
          best = best.better(attempt(polynomial, base, step, mollifier(count)));
        }
      }
    }
    return best;
  }

  /** A smooth bump on a Fibonacci lattice, whose points look evenly spread from any direction. */
  private static List<Translate> mollifier(int count) {
    long stride = Math.round(count * (Math.sqrt(5) - 1) / 2);
    List<Translate> translates = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      double x = 2 * (index + 0.5) / count - 1;
      double y = 2 * (index * stride % count + 0.5) / count - 1;
      double weight = Math.pow((1 - x * x) * (1 - y * y), 4);
      if (weight > 1e-6) {
        translates.add(new Translate(new Complex(x, y), weight));
      }
    }
    return translates;
  }

  private Candidate attempt(
      Polynomial polynomial, Complex base, double step, List<Translate> mollifier) {
    int angles = 2 * polynomial.degree() + 4;
    double[] squares = new double[polynomial.degree() / 2 + 2];
    Arrays.setAll(
        squares, circle -> Math.pow(Math.cos(Math.PI * (circle + 0.5) / (2 * squares.length)), 2));
    Complex[] weights = new Complex[angles * squares.length];
    Arrays.setAll(
        weights,
        at -> Complex.polar(step * Math.sqrt(squares[at / angles]), 2 * Math.PI * at / angles));
    Complex[] atOne = values(weights, base, mollifier, Numbers.ONE);
    Complex[] outputs = new Complex[weights.length];
    Arrays.fill(outputs, Numbers.ZERO);
    Complex constant = Numbers.ZERO;
    for (Polynomial.Term term : polynomial.terms()) {
      if (term.m() + term.l() == 0) {
        constant = constant.plus(term.coefficient());
        continue;
      }
      Complex[] quotient = quotient(term, angles, squares);
      // At u = 1 the quotient is the derivative itself, which must be divided out.
      Complex factor = term.coefficient().times(Numbers.power(dot(quotient, atOne), -1));
      Arrays.setAll(outputs, at -> outputs[at].plus(quotient[at].times(factor)));
    }
    double noise = 0;
    for (int at = 0; at < weights.length; at++) {
      noise = Math.hypot(noise, 4 * rounding * outputs[at].abs() * (atOne[at].abs() + 1));
    }
    double error = 0;
    for (Complex u : CHECKS) {
      error =
          Math.max(
              error,
              dot(outputs, values(weights, base, mollifier, u))
                  .plus(constant)
                  .minus(polynomial.at(u))
                  .abs());
    }
    List<Neuron> neurons = new ArrayList<>();
    List<Complex> all = new ArrayList<>();
    for (int at = 0; at < weights.length; at++) {
      for (Translate translate : mollifier) {
        neurons.add(new Neuron(weights[at], base.minus(translate.shift)));
        all.add(outputs[at].times(translate.weight));
      }
    }
    return new Candidate(neurons, all, constant, error + noise);
  }

  /** The difference quotient for one monomial, up to a factor. */
  private static Complex[] quotient(Polynomial.Term term, int angles, double[] squares) {
    int winding = term.m() - term.l();
    Complex[] quotient = new Complex[angles * squares.length];
    for (int circle = 0; circle < squares.length; circle++) {
      double share =
          lagrange(squares, circle)[Math.min(term.m(), term.l())]
              / Math.pow(squares[circle], Math.abs(winding) / 2.0);
      for (int angle = 0; angle < angles; angle++) {
        quotient[circle * angles + angle] =
            Complex.polar(share, -2 * Math.PI * winding * angle / angles);
      }
    }
    return quotient;
  }

  /** The coefficients of the polynomial that is 1 at one node and 0 at the others. */
  private static double[] lagrange(double[] nodes, int one) {
    double[] coefficients = new double[nodes.length];
    coefficients[0] = 1;
    for (int other = 0; other < nodes.length; other++) {
      for (int power = nodes.length - 1; other != one && power >= 0; power--) {
        coefficients[power] =
            ((power > 0 ? coefficients[power - 1] : 0) - nodes[other] * coefficients[power])
                / (nodes[one] - nodes[other]);
      }
    }
    return coefficients;
  }

  private Complex[] values(Complex[] weights, Complex base, List<Translate> mollifier, Complex u) {
    Complex[] values = new Complex[weights.length];
    for (int at = 0; at < weights.length; at++) {
      Complex argument = base.plus(weights[at].times(u));
      values[at] = Numbers.ZERO;
      for (Translate translate : mollifier) {
        values[at] =
            values[at].plus(activation.at(argument.minus(translate.shift)).times(translate.weight));
      }
    }
    return values;
  }

  private static Complex dot(Complex[] left, Complex[] right) {
    Complex sum = Numbers.ZERO;
    for (int at = 0; at < left.length; at++) {
      sum = sum.plus(left[at].times(right[at]));
    }
    return sum;
  }
}
