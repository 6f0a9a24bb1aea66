package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.EXACT;
import static dev.argand.conformance.standardlayers.Harness.network;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.RunSettings;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class DropoutTest {
  private static final Tensor ONES =
      Tensor.generateComplex(Shape.of(19, 33, 17), _ -> new Complex(1, 1));
  private static final Tensor ZEROS = Tensor.generateReal(ONES.shape(), _ -> 0);

  @ParameterizedTest
  @CsvSource({"scalar, 0.5", "vector, 0.5", "scalar, 0.75"})
  void dropsBothPartsTogetherAndTheirGradientToo(String backend, double rate) {
    RunSettings settings = RunSettings.defaults().withBackend(backend);
    Harness.Pass pass = Harness.train(network(ONES, "dropout: " + rate), settings, ONES, ZEROS, 1);
    double gain = 1 / (1 - rate);
    int dropped = 0;
    for (int at = 0; at < ONES.size(); at++) {
      Complex value = pass.output().get(at);
      assertThat(value).isIn(new Complex(0, 0), new Complex(gain, gain));
      assertThat(pass.gradients().get("x").re(at) * ONES.size())
          .isCloseTo(2 * gain * value.re(), within(1e-4));
      dropped += value.re() == 0 ? 1 : 0;
    }
    assertThat((double) dropped / ONES.size()).isCloseTo(rate, within(0.02));
  }

  @ParameterizedTest
  @ValueSource(strings = {"scalar", "vector"})
  void dropsWholeChannels(String backend) {
    RunSettings settings = RunSettings.defaults().withBackend(backend);
    Tensor output =
        Harness.train(network(ONES, "channel-dropout"), settings, ONES, ZEROS, 1).output();
    int kept = 0;
    for (int row = 0; row < 19 * 33; row++) {
      Tensor channel = output.reshape(Shape.of(19 * 33, 17)).slice(0, row, row + 1);
      assertThat(channel.toDoubles()).containsOnly(channel.re(0));
      kept += channel.re(0) == 2 ? 1 : 0;
    }
    assertThat(kept / (19.0 * 33)).isCloseTo(0.5, within(0.07));
  }

  @Test
  void drawsAnewForEachSampleLayerAndStep() {
    Tensor output = dropped("dropout", 1);
    assertThat(output).isEqualTo(dropped("dropout", 1)).isNotEqualTo(dropped("dropout", 2));
    assertThat(output.slice(0, 0, 1)).isNotEqualTo(output.slice(0, 1, 2));
    double mean = Arrays.stream(dropped("dropout, dropout", 1).toDoubles()).average().orElseThrow();
    assertThat(mean).isCloseTo(1, within(0.07));
  }

  @ParameterizedTest
  @ValueSource(strings = {"dropout", "channel-dropout"})
  void isTheIdentityWhenPredicting(String layer) {
    assertThat(Harness.predict(layer, ONES)).isEqualTo(ONES);
    RunSettings vector = RunSettings.defaults().withBackend("vector");
    assertThat(network(ONES, layer).predictor(vector).predict(ONES).toDoubles()).containsOnly(1);
  }

  @Test
  void aTransformerDropsOnlyInTraining() {
    Tensor x = Harness.random(Domain.REAL, 2, 4, 5);
    Tensor plain = Harness.predict("transformer", x);
    String layer = "transformer: {dropout: 0.2}";
    assertThat(Harness.predict(layer, x)).isEqualTo(plain);
    assertThat(Harness.train(network(x, layer), EXACT, x, x, 1).output().re(0))
        .isNotCloseTo(plain.re(0), within(1e-6));
  }

  private static Tensor dropped(String layers, long seed) {
    return Harness.train(network(ONES, layers), EXACT, ONES, ZEROS, seed).output();
  }
}
