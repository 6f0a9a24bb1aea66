package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.EXACT;
import static dev.argand.conformance.standardlayers.Harness.assertClose;
import static dev.argand.conformance.standardlayers.Harness.network;
import static dev.argand.conformance.standardlayers.Harness.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.SavedModels;
import dev.argand.testkit.Tensors;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class NormalizationTest {
  private static final RunSettings SINGLE = EXACT.withPrecision(Precision.SINGLE);

  @ParameterizedTest
  @CsvSource({
    "scalar, batch-norm",
    "vector, batch-norm",
    "scalar, layer-norm",
    "vector, layer-norm",
    "scalar, group-norm"
  })
  void whitensASingularCovarianceAndAConstant(String backend, String layer) {
    RunSettings settings = RunSettings.defaults().withBackend(backend);
    // 17 copies put the pair in every lane, and past the end of a vector.
    for (int copies : new int[] {1, 17}) {
      Shape shape = layer.equals("batch-norm") ? Shape.of(2, copies) : Shape.of(copies, 2);
      IntUnaryOperator sign = at -> 1 - 2 * (layer.equals("batch-norm") ? at / copies : at % 2);
      for (double size : new double[] {200, 3e15}) {
        Tensor line =
            Tensor.generateComplex(shape, at -> new Complex(size, size).times(sign.applyAsInt(at)));
        Tensor unit =
            Tensor.generateComplex(
                shape, at -> new Complex(0.70711, 0.70711).times(sign.applyAsInt(at)));
        checkTraining(settings, layer, line, unit);
      }
      checkTraining(
          settings,
          layer,
          Tensor.generateComplex(shape, _ -> new Complex(3, -7)),
          Tensor.generateComplex(shape, _ -> new Complex(0, 0)));
    }
  }

  private static void checkTraining(RunSettings settings, String layer, Tensor x, Tensor expected) {
    Tensor target = random(Domain.COMPLEX, x.shape().toArray());
    Harness.Pass pass = Harness.train(network(x, layer), settings, x, target, 0);
    assertClose(layer, pass.output(), expected, 1e-5);
    pass.gradients()
        .forEach((key, gradient) ->
            assertThat(Arrays.stream(gradient.toDoubles())).as(key).allMatch(Double::isFinite));
  }

  @Test
  void whiteningLeavesUncorrelatedPartsOfUnitVariance() {
    Tensor noise = random(Domain.COMPLEX, 1, 50);
    Tensor skewed =
        Tensor.generateComplex(
            noise.shape(),
            at -> new Complex(5 + 30 * noise.re(at), 40 * noise.re(at) + noise.im(at)));
    Tensor white = Harness.predict("layer-norm", skewed);
    Complex square = new Complex(0, 0);
    double power = 0;
    for (int at = 0; at < 50; at++) {
      square = square.plus(white.get(at).times(white.get(at)));
      power += Math.pow(white.get(at).abs(), 2);
    }
    assertThat(square.abs() / 50).isLessThan(1e-4);
    assertThat(power / 50).isCloseTo(2, within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch-norm", "layer-norm", "group-norm", "rms-norm"})
  void aPredictionIgnoresOtherSamplesAndChangesNothing(String layer) {
    Tensor batch = random(Domain.COMPLEX, 5, 4, 3);
    Network network = network(batch, layer);
    Predictor predictor = network.predictor(EXACT);
    Tensor alone = predictor.predict(batch.slice(0, 2, 3));
    assertClose(layer, predictor.predict(batch).slice(0, 2, 3), alone, 1e-14);
    assertThat(predictor.predict(batch.slice(0, 2, 3))).isEqualTo(alone);
    assertThat(network.trace().updates()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch-norm", "layer-norm"})
  void noSampleLeaksIntoAnotherLane(String layer) {
    Tensor batch = random(Domain.COMPLEX, 17, 4);
    Network network = network(batch, layer);
    Tensor together =
        network.predictor(RunSettings.defaults().withBackend("vector")).predict(batch);
    Predictor exact = network.predictor(EXACT);
    for (int sample = 0; sample < 17; sample++) {
      Tensor alone = exact.predict(batch.slice(0, sample, sample + 1));
      assertClose(layer, together.slice(0, sample, sample + 1), alone, 1e-4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"layer-norm", "group-norm", "rms-norm"})
  void onlyBatchNormDiffersInTraining(String layer) {
    Tensor batch = random(Domain.COMPLEX, 5, 4, 3);
    Harness.Pass pass = Harness.train(network(batch, layer), EXACT, batch, batch, 0);
    assertClose(layer, pass.output(), Harness.predict(layer, batch), 1e-14);
    assertThat(pass.state()).isEmpty();
  }

  @Test
  void aBatchOfOneValueIsNormalisedByTheRunningStatistics() {
    Tensor one = Tensor.real(Shape.of(1, 1), 4);
    Harness.Pass pass = Harness.train(network(one, "batch-norm"), EXACT, one, one, 0);
    assertThat(pass.output().re(0)).isCloseTo(4 / Math.sqrt(1 + 1e-5), within(1e-14));
    assertThat(pass.state().get("0.running_var").re(0)).isCloseTo(0.9 + 1.6, within(1e-14));
    assertThat(pass.state().get("0.running_mean").re(0)).isCloseTo(0.4, within(1e-14));
  }

  @Test
  void runningStatisticsAreSaved(@TempDir Path folder) {
    Tensor batch = random(Domain.COMPLEX, 6, 2, 3);
    Network fresh = network(batch, "batch-norm");
    Network trained = fresh.withSomeWeights(Harness.train(fresh, EXACT, batch, batch, 0).state());
    SavedModels.save(trained, folder.resolve("model.safetensors"));
    Network loaded = SavedModels.load(folder.resolve("model.safetensors"), Harness.REGISTRY);
    assertThat(loaded.predictor(EXACT).predict(batch))
        .isEqualTo(trained.predictor(EXACT).predict(batch))
        .isNotEqualTo(fresh.predictor(EXACT).predict(batch));
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch-norm", "layer-norm", "group-norm", "rms-norm"})
  void largeValuesGiveWhatModerateOnesDo(String layer) {
    for (Domain domain : Domain.values()) {
      Tensor x = random(domain, 2, 4, 5);
      Network network = network(x, layer);
      Tensor expected = Harness.train(network, EXACT, scaled(x, 1e4), x, 0).output();
      assertClose(
          layer, Harness.train(network, SINGLE, scaled(x, 1e20), x, 0).output(), expected, 1e-4);
    }
  }

  @Test
  void aVarianceThatOverflowsGivesNoZeros() {
    Tensor x = scaled(random(Domain.REAL, 1, 4), 1e30);
    assertThat(Harness.train(network(x, "rms-norm"), SINGLE, x, x, 0).output().toDoubles()[0])
        .isInfinite();
  }

  @Test
  void aLargeConstantGivesZeros() {
    Tensor x = Tensor.generateReal(Shape.of(9, 7), at -> 1234567 * (1 + at / 7));
    Tensor y = network(x, "layer-norm").predictor(SINGLE).predict(x);
    assertThat(y.toDoubles()).containsOnly(0);
    Tensor channels = Tensor.generateReal(Shape.of(7, 3, 5), at -> 1234567 * (1 + at / 5 % 3));
    Harness.Pass pass =
        Harness.train(network(channels, "batch-norm"), SINGLE, channels, channels, 0);
    assertThat(pass.output().toDoubles()).containsOnly(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch-norm", "group-norm"})
  void whitensSymbolsOnALineAtAnyPhase(String layer) {
    Shape shape = Shape.of(1, 12, 16);
    IntFunction<Complex> symbol =
        at -> new Complex(Math.cos(1 + at / 16), Math.sin(1 + at / 16)).times(at % 4 == 0 ? 3 : -1);
    Tensor x = Tensor.generateComplex(shape, symbol);
    Network network = network(x, layer.equals("group-norm") ? "group-norm: 12" : layer);
    for (double amplitude : new double[] {3e4, 1e12}) {
      Tensor y =
          Harness.train(network, SINGLE.withBackend("vector"), scaled(x, amplitude), x, 0).output();
      assertClose(layer, y, scaled(x, 1 / Math.sqrt(3)), 0.02);
    }
  }

  @Test
  void whitensAThinCloudAsInDoublePrecision() {
    Tensor noise = random(Domain.COMPLEX, 4, 1, 32);
    Tensor x =
        Tensor.generateComplex(
                noise.shape(),
                at -> new Complex(1e4 * noise.re(at), noise.im(at)).times(new Complex(0.6, 0.8)))
            .to(Precision.SINGLE);
    Tensor y = network(x, "group-norm").predictor(SINGLE).predict(x);
    assertClose("single", y, Harness.predict("group-norm", x), 0.02);
  }

  @Test
  void aTiedBatchNormFollowsEachApplication() {
    // Two Euler steps of no time apply the same layer twice to the same batch.
    Tensor x = Tensor.real(Shape.of(2, 1), 1, 3);
    Network tied = network(x, "flow: {layers: [batch-norm], time: 0, steps: 2, method: euler}");
    Map<String, Tensor> state = Harness.train(tied, EXACT, x, x, 0).state();
    assertThat(state.get("0.0.running_mean").re(0)).isCloseTo(2 * (1 - 0.81), within(1e-14));
    assertThat(state.get("0.0.num_batches_tracked").re(0)).isEqualTo(2);
  }

  @Test
  void aFrozenBatchNormTrainsAsItPredicts() {
    Tensor x = random(Domain.REAL, 5, 2);
    Model model = network(x, "sequence: [batch-norm]").model().withTrain("freeze", List.of("0"));
    Network frozen = Network.of(model, Harness.REGISTRY);
    assertClose(
        "frozen",
        Harness.train(frozen, EXACT, x, x, 0).output(),
        frozen.predictor(EXACT).predict(x),
        1e-14);
  }

  private static Tensor scaled(Tensor x, double factor) {
    return Tensors.of(x.shape(), x.domain(), at -> x.get(at).times(factor));
  }
}
