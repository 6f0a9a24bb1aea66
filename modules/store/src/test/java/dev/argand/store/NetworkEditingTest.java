package dev.argand.store;

import static dev.argand.store.Fixtures.PLUGINS;
import static dev.argand.store.Fixtures.network;
import static dev.argand.store.Fixtures.predict;
import static dev.argand.store.Fixtures.released;
import static dev.argand.store.Fixtures.releasedArray;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Cuts, extends and partly loads trained networks. */
class NetworkEditingTest {
  private static final Network AMPLIFIER = SavedModels.load(released("amplifier"), PLUGINS);
  private static final Network CLASSIFIER = SavedModels.load(released("classifier"), PLUGINS);
  private static final String TWO_CHANNELS = "input: {shape: [2], type: real}\nlayers: ";

  @Test
  void theSummaryListsShapesAndCounts() {
    assertThat(AMPLIFIER.summary())
        .hasToString(
            """
            key  layer     output           parameters  receptive field
                 input     complex [1, 16]
            0    conv      complex [2, 16]  16          3
            1    softsign  complex [2, 16]  0           3
            2    conv      complex [1, 16]  6           3
                 total                      22\
            """);
  }

  @Test
  void aCutGivesTheFeaturesThatTheWholeNetworkHad() {
    Network whole =
        network(TWO_CHANNELS + "[activation: z^2, dense: 2]")
            .withScales(new Scales(List.of(2.0, 5.0)), new Scales(List.of(7.0, 7.0)))
            .withOutputLimit(1)
            .freeze("1.bias");
    Network cut = whole.cutAfter(0);
    assertThat(predict(cut, Tensor.real(Shape.of(1, 2), new double[] {6, 20})))
        .containsExactly(new double[] {9, 16}, within(1e-12));
    assertThat(cut.model().train()).containsEntry("freeze", List.of());
    assertThatThrownBy(() -> whole.cutAfter(2)).hasMessageContaining("no layer 2");
  }

  @Test
  void aSoftmaxComesAndGoesWithoutTheClasses() {
    Network probabilities = CLASSIFIER.then(LayerSpec.of("softmax"));
    assertThat(probabilities.classes()).hasSize(3).isEqualTo(CLASSIFIER.classes());
    assertThat(probabilities.cutAfter(0).classes()).isEqualTo(CLASSIFIER.classes());
    assertThat(CLASSIFIER.then(LayerSpec.of("dense", 3)).classes()).isEmpty();
  }

  @Test
  void layersWithoutWeightsSeeTheScaledAndLimitedOutput() {
    Network predistorter = SavedModels.load(released("predistorter"), PLUGINS);
    Tensor limited = releasedArray("predistorter.y");
    Network after = predistorter.then(LayerSpec.of("real"), LayerSpec.of("sin"));
    assertThat(predict(after, releasedArray("predistorter.x")))
        .containsExactly(
            Tensor.generateReal(Shape.of(32), at -> Math.sin(limited.re(2 * at))).toDoubles(),
            within(1e-9));

    Network uneven =
        network(TWO_CHANNELS + "[activation: z]")
            .withScales(Scales.NONE, new Scales(List.of(2.0, 1e-7)));
    Tensor x = Tensor.real(Shape.of(1, 2), new double[] {3, 4e7});
    assertThat(predict(uneven.then(LayerSpec.activation("z^2")), x))
        .containsExactly(new double[] {36, 16}, within(1e-12));
  }

  @Test
  void aNewHeadKeepsTheWeightsAndScalesBeforeIt() {
    Network tuned =
        AMPLIFIER.cutAfter(1).freeze("0").then(LayerSpec.of("conv", 3).with("kernel", 1));
    assertThat(tuned.weights().get("0.weight")).isEqualTo(AMPLIFIER.weights().get("0.weight"));
    assertThat(tuned.inputScales()).isEqualTo(AMPLIFIER.inputScales());
    assertThat(tuned.outputScales()).isEqualTo(Scales.NONE);
    assertThat(tuned.model().train()).containsEntry("freeze", List.of("0"));
    assertThatThrownBy(() -> tuned.freeze("1")).hasMessageContaining("unknown weight or layer");

    Network blank = Network.of(tuned.model(), PLUGINS);
    Network loaded = SavedModels.loadSomeWeights(blank, released("amplifier"), Map.of("2", "-"));
    assertThat(predict(loaded, releasedArray("amplifier.x")))
        .containsExactly(predict(tuned, releasedArray("amplifier.x")));
    assertThatThrownBy(() -> SavedModels.loadSomeWeights(blank, released("amplifier"), Map.of()))
        .hasMessageContaining("2.weight");
  }
}
