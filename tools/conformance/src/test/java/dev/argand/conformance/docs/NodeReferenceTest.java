package dev.argand.conformance.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Holds docs/node.md to the class that it describes. */
class NodeReferenceTest {
  @Test
  void theTablesListExactlyThePublicMethods() {
    String firstCells = String.join(" ", Pages.find("(?m)^\\| (`[^|]+)", Pages.text("node.md")));
    List<String> methods =
        Arrays.stream(Node.class.getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(each -> (Modifier.isStatic(each.getModifiers()) ? "Node." : "") + each.getName())
            .filter(name -> !name.equals("toString"))
            .toList();
    assertThat(Pages.find("`([\\w.]+)\\(", firstCells)).hasSameElementsAs(methods);
  }

  @Test
  void theExampleScalesEachChannelToUnitPower() {
    assertThat(Pages.source(getClass()))
        .containsIgnoringWhitespaces(Pages.blocks("node.md", "java").getFirst());
    Model model = Model.of(InputSpec.real(2, 2), LayerSpec.of("unit-power"));
    Tensor scaled =
        Network.of(model, Registry.load().with(new UnitPower()))
            .predictor(RunSettings.defaults().withBackend("scalar"))
            .predict(Tensor.real(Shape.of(1, 2, 2), 1, 7, -3, 3));
    assertThat(scaled.toDoubles()).containsExactly(new double[] {0.2, 1.4, -1, 1}, within(1e-6));
  }

  private static final class UnitPower extends AbstractPlugin implements Layer {
    UnitPower() {
      super("unit-power", "Scales each channel to unit power");
    }

    @Override
    public Node apply(LayerContext context, Node x) {
      Node power = x.map("abs(z)^2").mean(1);
      Node gain =
          context.parameter(
              "gain", Shape.of(x.shape().get(0)), x.domain(), Initializer.constant(1));
      return Node.map(
          "g * x / sqrt(abs(p) + 1e-8)", Map.of("g", gain.withRank(2), "x", x, "p", power));
    }
  }
}
