package dev.argand.train;

import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.Examples;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables hold what PyTorch 2.13 gives in double precision. */
class TorchAgreementTest {
  private static final Shape ONE = Shape.of(1, 1);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          optimizer: sgd | 0.221699203223 | -0.064970254296
          optimizer: momentum, weight-decay: 0.1 | 0.201250987079 | -0.183205576257
          optimizer: adam | 0.185034381638 | 0.082328671081
          momentum: 0.8, beta2: 0.9, epsilon: 0.01, weight-decay: 0.1 | 0.221164819783 | 0.042172528895
          optimizer: adamw | 0.184979646217 | 0.081411339618
          optimizer: sgd, clip: 2 | 0.220389872135 | -0.059149397228
          schedule: cosine | 0.142947025636 | -0.054231853864
          schedule: one-cycle | 0.138028688836 | -0.146510539847
          warmup: 4 | 0.097614206140 | -0.001367437294
          optimizer: momentum, schedule: plateau, plateau-patience: 1 | 0.156790134889 | -0.160940457729
          """)
  void tenSteps(String settings, double weightRe, double biasIm) {
    Network start =
        network("shape: [1], type: complex", "dense: 1", "learning-rate: 0.1, " + settings)
            .withWeights(
                Map.of(
                    "0.weight", Tensor.interleaved(ONE, 0.5, -1),
                    "0.bias", Tensor.interleaved(Shape.of(1), 0.2, 0.1)));
    Map<String, Tensor> end =
        trainer(start)
            .fit(
                Tensor.interleaved(Shape.of(3, 1), 1, 2, -0.5, 1, 0.3, -0.7),
                Tensor.interleaved(Shape.of(3, 1), 0, 1, 2, 0, -1, -1))
            .weights();
    assertThat(end.get("0.weight").re(0)).isCloseTo(weightRe, within(1e-11));
    assertThat(end.get("0.bias").im(0)).isCloseTo(biasIm, within(1e-11));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mse | 2.775 | -0.15
          l1 | 1.491627326472 | -0.237170824513
          huber, huber-delta: 1.5 | 1.288525491562 | -0.075
          nmse | 1.345454545455 | -0.072727272727
          relative-l2 | 1.215020779355 | -0.092582009977
          log1p(abs(error)) + abs(prediction) * re(target) | 2.135229543148 | -0.068386406139
          """)
  void regressionLosses(String loss, double value, double slope) {
    check(
        network("shape: [2], type: complex", "activation: z", "loss: " + loss),
        Tensor.interleaved(Shape.of(2, 2), 1, 2, 0.2, -0.1, 0, -1, 3, 0),
        Tensor.interleaved(Shape.of(2, 2), 0, 1, 0.5, 0, 2, -1, 1, 1),
        value,
        slope);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cross-entropy | 26.738049935190 | 0.091988255350
          cross-entropy, class-weights: [1, 2, 5], label-smoothing: 0.1 | 11.570400615305 | 0.172057606867
          cross-entropy, ignore-label: 1 | 50.099900004101 | 0.183976510700
          binary-cross-entropy | 8.946678422906 | -0.041666666667
          binary-cross-entropy, class-weights: [1, 3] | 9.466084697295 | -0.125
          """)
  void classificationLossesByPosition(String loss, double value, double slope) {
    Shape shape = Shape.of(2, 3, 2);
    check(
        network("shape: [3, 2], type: real", "activation: z", "loss: " + loss),
        Tensor.real(shape, 0.5, 0, 2, -1, 100, 0.3, 1, 1, -2, 0, 0.7, 3),
        loss.startsWith("binary")
            ? Tensor.real(shape, 0, 1, 0.25, 1, 0, 0, 1, 1, 0, 0, 1, 1)
            : Tensor.integers(Shape.of(2, 2), 0, 2, 1, 1),
        value,
        slope);
  }

  private static void check(Network identity, Tensor x, Tensor y, double value, double slope) {
    Learner.Gradient found = trainer(identity).learner().gradient(Examples.of(x, y));
    assertThat(found.loss()).isCloseTo(value, within(1e-11));
    assertThat(found.input().re(1)).isCloseTo(slope, within(1e-11));
    assertThat(Fixtures.evaluator(identity).evaluate(x, y).loss()).isCloseTo(value, within(1e-11));
  }

  private static Learner onSquaredModulus(String optimizer, String backend) {
    Network start =
        network("shape: [1], type: complex", "dense: {units: 1, bias: false}", optimizer)
            .withWeights(Map.of("0.weight", Tensor.interleaved(ONE, 1.0, 2)));
    return Trainer.of(start, EXACT.withBackend(backend).withPrecision(Precision.SINGLE)).learner();
  }

  @ParameterizedTest
  @ValueSource(strings = {"scalar"})
  void adamKeepsAMomentForEachPart(String backend) {
    Learner learner = onSquaredModulus("optimizer: adam", backend);
    Examples unit = Examples.of(Tensor.real(ONE, 1.0), Tensor.real(ONE, 0.0));
    assertThat(learner.gradient(unit).weights().get("0.weight").toDoubles()).containsExactly(2, 4);
    assertThat(learner.step(unit, 0.1)).isEqualTo(5);
    assertThat(learner.network().weights().get("0.weight").toDoubles())
        .containsExactly(new double[] {0.9, 1.9}, within(1e-6));
  }

  @Test
  void invariantAdamMovesAlongTheGradient() {
    Learner learner = onSquaredModulus("optimizer: invariant-adam", "scalar");
    learner.step(Examples.of(Tensor.real(ONE, 1.0), Tensor.real(ONE, 0.0)), 0.1);
    double kept = 1 - 0.1 / Math.sqrt(5);
    assertThat(learner.network().weights().get("0.weight").toDoubles())
        .containsExactly(new double[] {kept, 2 * kept}, within(1e-6));
  }
}
