package dev.argand.theory.construct;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.FormulaEvaluator;
import dev.argand.core.Complex;
import dev.argand.core.formula.Formula;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WirtingerTest {
  private static final Complex POINT = new Complex(0.6, -0.35);

  private static Complex at(Formula formula, Complex point) {
    return FormulaEvaluator.of(formula, List.of("z")).at(point);
  }

  @ParameterizedTest
  @CsvSource({
    "z^3 * conj(z)^2, 2, 1, 12 * z * conj(z)",
    "z^3 * conj(z)^2, 1, 3, 0",
    "exp(re(z)), 5, 5, exp(re(z)) / 1024",
    "exp(-abs(z)^2), 0, 7, -z^7 * exp(-abs(z)^2)",
    "abs(z), 1, 1, 1 / (4 * abs(z))",
    "z * log(z), 8, 0, 720 / z^7",
    "re(exp(z)), 1, 1, 0"
  })
  void matchesClosedForms(String formula, int m, int l, String expected) {
    Complex value = at(Formula.parse(expected), POINT);
    assertThat(at(Wirtinger.derivative(Formula.parse(formula), m, l), POINT).minus(value).abs())
        .isLessThan(1e-9 * (1 + value.abs()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max(0, abs(z) - 0.1) * phase(z)",
        "sigmoid(re(z)) + i * tanh(im(z))",
        "arg(z) * arcsin(z) / (2 - conj(z))",
        "where(re(z) > 0, sqrt(z) * erf(im(z)), 1) - min(re(z), im(z))^2",
        "z^conj(z) + cos(z * abs(z))"
      })
  void matchesDifferencesOfTheOrderBelow(String text) {
    Formula first = Wirtinger.derivative(Formula.parse(text), 1, 0);
    for (Formula formula : List.of(Formula.parse(text), first)) {
      Complex alongX = slope(formula, new Complex(1e-6, 0));
      Complex alongY = slope(formula, new Complex(0, 1e-6)).times(new Complex(0, 1));
      assertThat(
              at(Wirtinger.derivative(formula, 1, 0), POINT)
                  .minus(alongX.minus(alongY).times(0.5))
                  .abs())
          .isLessThan(1e-7);
      assertThat(
              at(Wirtinger.derivative(formula, 0, 1), POINT)
                  .minus(alongX.plus(alongY).times(0.5))
                  .abs())
          .isLessThan(1e-7);
    }
  }

  private static Complex slope(Formula formula, Complex step) {
    return at(formula, POINT.plus(step))
        .minus(at(formula, POINT.minus(step)))
        .times(0.5 / step.abs());
  }
}
