package dev.argand.train;

import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.complex;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.Examples;
import dev.argand.train.optim.Objective;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecondOrderTest {
  private static final String SIGNAL = "shape: [1, 16], type: complex";
  private static final String FILTER = "conv: {channels: 1, kernel: 3}";

  @ParameterizedTest
  @CsvSource({"lbfgs, 150", "levenberg-marquardt, 20"})
  void aTeachersWeightsAreRecovered(String optimizer, int epochs) {
    String train = "init: near-identity, optimizer: " + optimizer + ", epochs: " + epochs;
    Network student = network(SIGNAL, FILTER + ", softsign", train);
    Network teacher = student.withSomeWeights(Map.of("0.weight", complex(5, 1, 1, 3)));
    Tensor x = complex(1, 40);
    Network trained = trainer(student).fit(x, teacher.predictor(EXACT).predict(x));
    assertThat(trained.weights().get("0.weight").toDoubles())
        .containsExactly(teacher.weights().get("0.weight").toDoubles(), within(1e-7));
  }

  /** A linear model's Gauss–Newton matrix is its Hessian: a difference of two gradients. */
  @ParameterizedTest
  @CsvSource({"50, 1e-10", "3000, 0.2"})
  void theCurvatureIsExactWhenSmallAndCloseWhenSketched(int instants, double tolerance) {
    Objective objective =
        trainer(network(SIGNAL, FILTER, ""))
            .objective(Examples.of(complex(1, instants), complex(2, instants)));
    double[][] curvature = objective.curvature(new double[8], 1, 2048);
    double[] base = objective.slope(new double[8]).gradient();
    for (int row = 0; row < 8; row += 3) {
      double[] unit = new double[8];
      unit[row] = 1;
      double[] moved = objective.slope(unit).gradient();
      for (int column = row; column < 8; column++) {
        assertThat(curvature[row][column])
            .isCloseTo(moved[column] - base[column], within(tolerance));
      }
    }
  }

  @Test
  void objectivesOverPartsAverageByTheirShares() {
    Trainer trainer = trainer(network("shape: [1], type: complex", "dense: 1", "loss: nmse"));
    Tensor x = complex(1, 10);
    Tensor y = complex(2, 10);
    Objective a = trainer.objective(Examples.of(x.slice(0, 0, 3), y.slice(0, 0, 3)));
    Objective b = trainer.objective(Examples.of(x.slice(0, 3, 10), y.slice(0, 3, 10)));
    double[] weights = {1, 2, 3, 4};
    assertThat(
            (a.loss(weights) * a.share() + b.loss(weights) * b.share()) / (a.share() + b.share()))
        .isCloseTo(trainer.objective(Examples.of(x, y)).loss(weights), within(1e-12));
  }

  @Test
  void theDefaultGainTakesTheMeasuredPeakInputToThePeakOutput() {
    Network start = network(SIGNAL, "conv: {channels: 1, kernel: 1}", "standardize: true");
    Tensor x = Tensor.interleaved(Shape.of(3), 0.1, 0, -0.3, 0.4, 0, 0.2);
    Tensor y = Tensor.interleaved(Shape.of(3), 4.0, 0, 6, 8, -5, 12);
    Predistortion chain = Predistortion.of(trainer(start).fit(x, y));
    assertThat(chain.limit()).isCloseTo(0.5, within(1e-12));
    assertThat(chain.gain()).isCloseTo(26, within(1e-10));
  }

  @Test
  void aPredistorterInvertsTheAmplifierWithinItsLimit() {
    String scale = "conv: {channels: 1, kernel: 1, bias: false}";
    Network amplifier =
        network(SIGNAL, scale + ", softsign", "")
            .withWeights(Map.of("0.weight", Tensor.interleaved(Shape.of(1, 1, 1), 0.0, 1)));
    Tensor x =
        Tensor.generateComplex(
            Shape.of(64), at -> new Complex(Math.cos(at), Math.sin(0.3 * at)).times(0.7));
    Predistortion chain = new Predistortion(amplifier, 0.5, 1);
    String train =
        "optimizer: levenberg-marquardt, epochs: 12, standardize: true, init: near-identity";
    Network start =
        network(
            SIGNAL,
            "parallel: {join: concat, branches: [[], [activation: z * abs(z)], [activation: z * abs(z)^2]]}, "
                + scale,
            train);
    Network trained = trainer(start).through(chain).fit(x, x);
    Linearization effect =
        Linearization.of(
            trained.predictor(EXACT), chain, Examples.of(x, x), OptionalDouble.empty());
    assertThat(effect.predistorted().evmDb()).isLessThan(effect.plain().evmDb() - 20);
    Tensor output = amplifier.predictor(EXACT).predict(trained.predictor(EXACT).predict(x));
    assertThat(output.get(3).minus(x.get(3).times(0.5)).abs()).isLessThan(5e-3);
    assertThat(trained.predictor(EXACT).predict(Tensor.real(Shape.of(1), 5.0)).get(0).abs())
        .isBetween(0.999, 1.0);
    assertThat(trainer(trained).through(chain).learner().network().model())
        .isEqualTo(trained.model());
  }
}
