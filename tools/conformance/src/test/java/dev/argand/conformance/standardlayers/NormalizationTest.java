package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.EXACT;
import static dev.argand.conformance.standardlayers.Harness.assertClose;
import static dev.argand.conformance.standardlayers.Harness.network;
import static dev.argand.conformance.standardlayers.Harness.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.SavedModels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class NormalizationTest {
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
  void aBatchOfOneValueLeavesTheRunningVariance() {
    Tensor one = Tensor.real(Shape.of(1, 1), 4);
    Harness.Pass pass = Harness.train(network(one, "batch-norm"), EXACT, one, one, 0);
    assertThat(pass.state().get("0.running_var").re(0)).isEqualTo(1);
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
}
