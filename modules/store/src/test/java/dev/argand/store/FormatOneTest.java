package dev.argand.store;

import static dev.argand.store.Fixtures.PLUGINS;
import static dev.argand.store.Fixtures.bytes;
import static dev.argand.store.Fixtures.load;
import static dev.argand.store.Fixtures.network;
import static dev.argand.store.Fixtures.predict;
import static dev.argand.store.Fixtures.released;
import static dev.argand.store.Fixtures.releasedArray;
import static dev.argand.store.ThirdParty.GATE;
import static dev.argand.store.ThirdParty.SWIRL;
import static dev.argand.store.ThirdParty.TOTAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.store.ThirdParty.Gate;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds today's code to what the first release saved and predicted. */
class FormatOneTest {
  private static final Registry ALL = PLUGINS.with(SWIRL, GATE, TOTAL);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "complex-activations",
        "real-activations",
        "complex-sequences",
        "real-sequences",
        "resampling",
        "containers",
        "poolings",
        "outside-plugins",
        "amplifier",
        "predistorter",
        "classifier"
      })
  void aReleasedModelPredictsAsItDidAlsoWhenSavedAgain(String name) throws IOException {
    Network network = load(bytes(SavedModels.load(released(name), ALL)), ALL);
    assertThat(predict(network, releasedArray(name + ".x")))
        .containsExactly(releasedArray(name + ".y").toDoubles(), within(1e-9));
  }

  @Test
  void notesAndTheLastLayerBecomeProperties() {
    Network amplifier = SavedModels.load(released("amplifier"), PLUGINS);
    assertThat(amplifier.isAligned()).isTrue();
    assertThat(amplifier.inputPeak()).hasValue(36.57829486047702);
    assertThat(amplifier.targetPeak()).hasValue(154.6051907653035);
    assertThat(amplifier.outputLimit()).isEmpty();
    assertThat(amplifier.notes())
        .containsOnlyKeys("input", "input.columns", "target", "target.columns");

    Network predistorter = SavedModels.load(released("predistorter"), PLUGINS);
    assertThat(predistorter.model().layers()).hasSize(1);
    assertThat(predistorter.outputLimit()).hasValueCloseTo(36.57829486047702, within(1e-4));
    assertThat(predistorter.predistortionGain()).hasValue(4.226692123157303);
    assertThat(SavedModels.load(released("classifier"), PLUGINS).classes())
        .containsExactlyInAnyOrder("forêt", "sea", "town");
  }

  @Test
  void anOutsideLayerOfAnotherVersionMustGiveTheSameGraph() {
    Gate changed = new Gate("gate", "2.0", "x * tanh(g)", "x", "g");
    assertThatThrownBy(() ->
            SavedModels.load(released("outside-plugins"), PLUGINS.with(SWIRL, changed, TOTAL)))
        .hasMessageContainingAll("has changed", "layer gate (version 1.0, now 2.0)");
  }

  @Test
  void twoListsThatWereSavedSharingWeightsGoOnSharingThem() throws IOException {
    Registry plugins = PLUGINS.with(new ThirdParty.Pair("pair", "1.0"));
    Network network = load(bytes(SavedModels.load(released("shared-lists"), plugins)), plugins);

    assertThat(predict(network, Tensor.real(Shape.of(1, 2), 0.5, -1.5)))
        .containsExactly(new double[] {0.4673751582375518, 0.2296355462196774}, within(1e-12));
    assertThat(network.trace().layers().getFirst().parameterCount()).isEqualTo(12);
    assertThatThrownBy(() -> Network.of(network.model(), plugins))
        .hasMessageContainingAll("layer 0 (pair)", "0.0.weight", "branch");
  }
}
