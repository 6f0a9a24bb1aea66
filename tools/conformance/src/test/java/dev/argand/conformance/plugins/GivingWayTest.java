package dev.argand.conformance.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import org.junit.jupiter.api.Test;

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
}
