package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.nn.Predictor;
import dev.argand.testkit.Probe;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Formulas at the edges of their domains. */
class FormulaDomainsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "polar: sqrt(z)",
        "polar: log(z)",
        "polar: z^0.3",
        "split: sqrt(abs(z))",
        "activation: sqrt(sqrt(z))",
        "activation: abs(z)^0.5 * phase(z)",
        "activation: {formula: abs(z)^p * phase(z), parameters: {p: 0.5}}"
      })
  void valueAndGradientAreZeroAtZero(String layer) {
    Probe.Result result =
        Fixtures.probe(network("complex [1]", layer))
            .run(Tensor.generateComplex(Shape.of(1, 1), _ -> new Complex(0, 0)));
    assertThat(result.output().get(0).abs()).isZero();
    result
        .gradients()
        .forEach((key, gradient) -> assertThat(gradient.get(0).abs()).as(key).isZero());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          modulus, activation: log(1 + z)                | 1.3862943611198906
          modulus, pool: sum, dropout, activation: sqrt(z) | 1.7320508075688772
          relu, activation: z^1.5                        | 0
          sin, arcsin                                    | -0.14159265358979323
          """)
  void anActivationMayRelyOnTheRangeOfItsInput(String layers, double atMinusThree) {
    assertThat(predict(network("real [1, 1]", layers), -3)[0])
        .isCloseTo(atMinusThree, within(1e-12));
  }

  @Test
  void theRangeAtOneUseIsNotAssumedAtAnother() {
    assertThatThrownBy(() ->
            network("real [1]", "modulus, activation: sqrt(z), dense: 1, activation: sqrt(z)"))
        .hasMessageContainingAll("layer 3", "can leave the reals");
  }

  @Test
  void aLogarithmOutsideItsDomainIsNamed() {
    Predictor predictor = Fixtures.predictor(network("real [1]", "activation: log1p(z)"));
    Tensor output = Tensor.real(Shape.of(1, 1), Math.log1p(-3));
    assertThatThrownBy(() -> predictor.requireFinite(output))
        .hasMessageContainingAll("layer 0", "log1p(z)", "below -1")
        .hasMessageNotContaining("overflow");
    assertThatThrownBy(() -> network("real [1]", "activation: z + log1p(-3)"))
        .hasMessageContaining("no real value");
    assertThat(network("real [1]", "modulus, activation: log1p(z)").trace().steps())
        .allMatch(step -> step.undefinedValues().isEmpty());
  }

  @Test
  void aVeryDeepFormulaIsTyped() {
    Formula deep = Formula.z();
    for (int level = 0; level < 20_000; level++) {
      deep = deep.plus(Formula.z());
    }
    assertThat(deep.terms()).hasSize(20_001);
    assertThat(deep.domain(Map.of("z", Domain.REAL))).isEqualTo(Domain.REAL);
  }
}
