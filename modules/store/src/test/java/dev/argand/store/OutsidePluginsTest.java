package dev.argand.store;

import static dev.argand.store.Fixtures.PLUGINS;
import static dev.argand.store.Fixtures.bytes;
import static dev.argand.store.Fixtures.load;
import static dev.argand.store.Fixtures.network;
import static dev.argand.store.Fixtures.predict;
import static dev.argand.store.ThirdParty.GATE;
import static dev.argand.store.ThirdParty.SWIRL;
import static dev.argand.store.ThirdParty.TOTAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.store.ThirdParty.Gate;
import dev.argand.store.ThirdParty.Swirl;
import dev.argand.store.ThirdParty.Total;
import dev.argand.store.safetensors.Safetensors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutsidePluginsTest {
  private static final Tensor X = Tensor.generateReal(Shape.of(1, 2, 3), at -> at - 2.5);

  private static Network of(String layers, Object... plugins) {
    Model model = ModelFiles.parse("input: {shape: [2, 3], type: real}\nlayers: " + layers);
    return Network.of(model, PLUGINS.with(plugins));
  }

  @Test
  void missingAndChangedPluginsAreNamed() throws IOException {
    Model model =
        ModelFiles.parse(
            """
            input: {shape: [1, 6], type: complex}
            layers: [fcnn: {channels: 2, kernel: 2, activation: swirl}, pool: total]
            """);
    byte[] saved = bytes(Network.of(model, PLUGINS.with(SWIRL, TOTAL)));
    Registry upgraded =
        PLUGINS.with(new Swirl("swirl", "1.1", SWIRL.text()), new Total("total", "2.1", 2));
    assertThat(load(saved, upgraded).model()).isEqualTo(model);
    assertThatThrownBy(() -> load(saved, PLUGINS.with(TOTAL)))
        .hasMessageContainingAll("missing", "activation swirl, version 1.0");
    assertThatThrownBy(() -> load(saved, PLUGINS.with(new Swirl("swirl", "1.0", "z^2"), TOTAL)))
        .hasMessageContainingAll("has changed", SWIRL.text(), "z^2");
    assertThatThrownBy(() -> load(saved, PLUGINS.with(SWIRL, new Total("total", "2.0", 3))))
        .hasMessageContainingAll("has changed", "pooling total");
  }

  @Test
  void aLayerMayRenameItsVariablesButNotSwapThem() throws IOException {
    Network network = of("[gate]", GATE);
    byte[] saved = bytes(network);
    Gate renamed = new Gate("gate", "1.1", "value * sigmoid(a)", "value", "a");
    assertThat(predict(load(saved, PLUGINS.with(renamed)), X)).containsExactly(predict(network, X));
    Gate swapped = new Gate("gate", "1.0", GATE.text(), "g", "x");
    assertThatThrownBy(() -> load(saved, PLUGINS.with(swapped)))
        .hasMessageContaining("layer gate (version 1.0, now 1.0) computes otherwise");
  }

  private record Leak(String name, String text, List<String> parameters) implements Activation {
    @Override
    public Formula formula(ActivationContext context) {
      parameters.forEach(each -> context.parameter(each, 2 + parameters.indexOf(each)));
      return Formula.parse(text);
    }
  }

  @Test
  void anActivationMayRenameItsParametersButNotSwapThem() throws IOException {
    byte[] saved = bytes(of("[leak]", new Leak("leak", "a * z + b", List.of("a", "b"))));
    Leak renamed = new Leak("leak", "slope * z + b", List.of("b", "slope"));
    assertThat(predict(load(saved, PLUGINS.with(renamed)), X)).containsExactly(-2, 0, 2, 4, 6, 8);
    Leak swapped = new Leak("leak", "b * z + a", List.of("a", "b"));
    assertThatThrownBy(() -> load(saved, PLUGINS.with(swapped)))
        .hasMessageContaining("has changed");
  }

  @Test
  void builtInLayersAreNoPartOfTheRecord(@TempDir Path folder) {
    List<String> records =
        List.of("[tanh, gate, rms-norm]", "[layer-norm, gate, sin]").stream()
            .map(layers -> {
              Path file = folder.resolve("model");
              SavedModels.save(of(layers, GATE), file);
              return Safetensors.read(file).metadata().get("argand.plugins");
            })
            .toList();
    assertThat(records.getFirst()).contains("layer gate").isEqualTo(records.getLast());
  }
}
