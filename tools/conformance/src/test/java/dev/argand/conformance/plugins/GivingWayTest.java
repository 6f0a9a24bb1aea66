package dev.argand.conformance.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's plugin keeps its name when a later release has a built-in of that name. */
class GivingWayTest {
  private record Scale(String name, boolean givesWay, double factor) implements Layer {
    @Override
    public Node apply(LayerContext context, Node input) {
      return input.times(factor);
    }
  }

  @Test
  void theOtherPluginWinsInEitherOrder() {
    Scale polite = new Scale("scale", true, 2);
    Scale own = new Scale("scale", false, 3);
    for (Registry registry :
        new Registry[] {
          Registry.load().with(polite).with(own), Registry.load().with(own, polite)
        }) {
      assertThat(registry.problems()).isEmpty();
      assertThat(registry.layer(LayerSpec.of("scale")).plugin()).isSameAs(own);
    }
    assertThatThrownBy(() -> Registry.load().with(polite, own, own).layer(LayerSpec.of("scale")))
        .hasMessageContaining("is claimed by");
  }

  @Test
  void aSavedModelMeansThePluginThatItWasSavedWithOrIsRefused(@TempDir Path folder) {
    Registry plain = Registry.load();
    Registry replaced = plain.with(new Scale("transpose", false, 3));
    Model model = Fixtures.model("real [2, 2]", "transpose");
    Path builtIn = folder.resolve("built-in.safetensors");
    Path own = folder.resolve("own.safetensors");
    SavedModels.save(Network.of(model, plain), builtIn);
    SavedModels.save(Network.of(model, replaced), own);
    assertThat(Fixtures.predict(SavedModels.load(own, replaced), 1, 2, 3, 4))
        .containsExactly(3, 6, 9, 12);
    assertThatThrownBy(() -> SavedModels.load(own, plain))
        .hasMessageContaining("a plugin is missing");
    assertThatThrownBy(() -> SavedModels.load(builtIn, replaced))
        .hasMessageContaining("saved with the built-in 'transpose'");
  }
}
