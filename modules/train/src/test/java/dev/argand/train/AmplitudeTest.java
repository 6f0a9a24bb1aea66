package dev.argand.train;

import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.network;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.train.data.Examples;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Data far from 1, in single precision: the run learns them, or stops and says why. */
class AmplitudeTest {
  private static final RunSettings SINGLE = EXACT.withPrecision(Precision.SINGLE);
  private static final String SIGNAL = "shape: [1, 16], type: complex";
  private static final Tensor NOISE = Fixtures.complex(1, 96);

  private static Examples filtered(double amplitude) {
    return Examples.of(
        Tensor.generateComplex(NOISE.shape(), at -> NOISE.get(at).times(amplitude))
            .to(Precision.SINGLE),
        Tensor.generateComplex(
                NOISE.shape(),
                at -> {
                  Complex echo =
                      at == 0 ? new Complex(0, 0) : NOISE.get(at - 1).times(new Complex(0.2, -0.1));
                  return NOISE.get(at).plus(echo).times(amplitude);
                })
            .to(Precision.SINGLE));
  }

  private static Evaluation trained(String layers, String train, Examples data) {
    Network fitted = Trainer.of(network(SIGNAL, layers, train), SINGLE).fit(data);
    return Evaluator.of(fitted.predictor(SINGLE)).evaluate(data);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "learning-rate: 0.05",
        "optimizer: sgd, learning-rate: 0.1, loss: nmse",
        "optimizer: lbfgs",
        "optimizer: levenberg-marquardt"
      })
  void aStandardizedJobHasTheSameRelativeErrorAtAnyAmplitude(String optimizer) {
    String layers = "conv: {channels: 2, kernel: 3}, softsign, conv: {channels: 1, kernel: 1}";
    String train = "standardize: true, epochs: 4, " + optimizer;
    Evaluation usual = trained(layers, train, filtered(1));
    for (double amplitude : new double[] {1e-12, 3e-7, 7e4, 1e12}) {
      assertThat(trained(layers, train, filtered(amplitude)).nmseDb())
          .isCloseTo(usual.nmseDb(), within(0.01));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-12, 1e-4, 1e12})
  void fullBatchOptimizersFitAFilterAtAnyAmplitude(double amplitude) {
    for (String optimizer : List.of("lbfgs", "levenberg-marquardt")) {
      Evaluation fit =
          trained(
              "conv: {channels: 1, kernel: 3, bias: false}",
              "epochs: 30, optimizer: " + optimizer,
              filtered(amplitude));
      assertThat(fit.nmseDb()).as(optimizer).isLessThan(-60);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-12, 1e-6, 1e11})
  void whatCannotBeLearnedAsItIsStops(double amplitude) {
    for (String train : List.of("optimizer: adam", "optimizer: lbfgs, epochs: 1")) {
      assertThatThrownBy(
              () -> trained("conv: {channels: 1, kernel: 3}, softsign", train, filtered(amplitude)))
          .hasMessageContainingAll("RMS", "standardize: true");
    }
  }

  @Test
  void aMomentThatOverflowsStopsTheRun() {
    assertThatThrownBy(
            () -> trained("conv: {channels: 1, kernel: 3}", "standardize: false", filtered(1e11)))
        .isInstanceOf(DivergedException.class)
        .hasMessageContaining("standardize");
  }

  @Test
  void aLossNeverReadsZeroForAWrongAnswer() {
    Examples silence =
        Examples.of(NOISE, Tensor.generateComplex(NOISE.shape(), _ -> new Complex(0, 0)));
    Network start = network(SIGNAL, "conv: {channels: 1, kernel: 1}", "loss: nmse");
    assertThatThrownBy(() -> Fixtures.trainer(start).fit(silence))
        .hasMessageContaining("all zeros");
    assertThatThrownBy(() -> Fixtures.evaluator(start).evaluate(silence))
        .hasMessageContaining("all zeros");
    assertThat(Fixtures.trainer(start).learner().step(silence)).isPositive();
    assertThat(
            Fixtures.evaluator(start.withTrain(Map.of("loss", "mse"))).evaluate(silence).figures())
        .containsOnlyKeys("loss", "parameters");
  }

  private static double learned(String train, Examples data) {
    Network start = network(SIGNAL, "conv: {channels: 1, kernel: 3}", train);
    Learner learner = Trainer.of(start, SINGLE).learner();
    for (int step = 0; step < 30; step++) {
      learner.step(data, 0.05);
    }
    return Evaluator.of(learner.network().predictor(SINGLE)).evaluate(data).nmseDb();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-12, 1e12})
  void aLearnerStandardizesOrStops(double amplitude) {
    assertThat(learned("standardize: true", filtered(amplitude)))
        .isLessThan(-10)
        .isCloseTo(learned("standardize: true", filtered(1)), within(0.01));
    assertThatThrownBy(() -> learned("seed: 0", filtered(amplitude)))
        .hasMessageContainingAll("RMS", "standardize: true");
  }

  @Test
  void dataFarFromTheScalesThatANetworkKeepsStopTheRun() {
    Network start = network(SIGNAL, "conv: {channels: 1, kernel: 3}", "standardize: true");
    Trainer again = Trainer.of(Trainer.of(start, SINGLE).fit(filtered(1e6)), SINGLE);

    assertThat(again.start(filtered(3e6)).step()).isFinite();
    assertThatThrownBy(() -> again.start(filtered(1))).hasMessageContaining("earlier training");
  }

  @Test
  void aRunOnRawConverterCountsStopsOnlyIfItLearnedNothing() {
    String train = "epochs: 20, batch: 1, learning-rate: 0.02";
    Examples counts = filtered(8000);

    assertThatThrownBy(() -> trained("conv: {channels: 1, kernel: 3}, softsign", train, counts))
        .hasMessageContainingAll("not learned", "standardize: true");
    assertThat(trained("conv: {channels: 1, kernel: 3}", train, counts).nmseDb()).isLessThan(-10);
  }
}
