package dev.argand.store;

import static dev.argand.store.Fixtures.network;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Shape;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Origin;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlMeaningTest {
  private static final String INPUT = "input: {shape: [2], type: real}\n";

  private static Model trained(String settings) {
    return ModelFiles.parse(INPUT + "layers: [dense: 1]\ntrain: " + settings);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.10", "0.1", "007", "+1", "1e3", "0.0001", "12e4", "True", "null", "7"})
  void aNameKeepsItsTextAlsoWhenPrinted(String name) {
    Model model = trained("{freeze: [%1$s], classes: [%1$s]}".formatted(name));
    Model reread = ModelFiles.parse(model.toString());
    assertThat(reread).isEqualTo(model);
    for (String key : List.of("freeze", "classes")) {
      assertThat(Option.text(key).list().read(reread.train().get(key), Origin.NONE))
          .containsExactly(name);
    }
  }

  @Test
  void aPaddedNumberServesAsTextAndAsANumber() {
    Model model = trained("{code: 007, momentum: 0.90}");
    assertThat(Option.text("code").read(model.train().get("code"), Origin.NONE)).isEqualTo("007");
    assertThat(Option.number("m").read(model.train().get("momentum"), Origin.NONE)).isEqualTo(0.9);
    assertThat(model.toString()).contains("momentum: 0.90");
  }

  @Test
  void anExponentIsPrintedWithTheSignThatPyYamlNeeds() {
    assertThat(trained("{clip: 1e7, learning-rate: 1e-4}").toString())
        .contains("clip: 1.0e+7", "learning-rate: 1.0e-4");
  }

  @Test
  void aMergeTakesAListOfWhichTheFirstWins() {
    Model model =
        ModelFiles.parse(
            INPUT
                + """
                layers:
                  - dense: &a {units: 3}
                  - dense: &b {units: 4, bias: false}
                  - dense: {<<: [*a, *b]}
                """);
    assertThat(model.layers().getLast().options()).isEqualTo(Map.of("units", 3L, "bias", false));
  }

  @Test
  void nullMeansTheDefault() {
    assertThat(trained("{clip: null}").train()).isEmpty();
    Network network =
        network(INPUT + "layers: [dense: {units: 3, bias: ~}, tanh: null]\ntrain: null");
    assertThat(network.weights()).containsOnlyKeys("0.weight", "0.bias");
    assertThat(network.model().layers()).hasSize(2);
  }

  @Test
  void wholeNumbersMayBeHexadecimalOrGrouped() {
    assertThat(
            network(INPUT + "layers: [dense: 0x10, dense: 1_000]")
                .weights()
                .get("1.weight")
                .shape())
        .isEqualTo(Shape.of(1000, 16));
  }
}
