package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.testkit.LayerContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the context and the contract make of a plugin that misuses inner layers or carried state.
 */
class LayerContextTest {
  private static final Option<List<LayerSpec>> FIRST = Option.layers("first").orElse(List.of());
  private static final Option<List<LayerSpec>> SECOND = Option.layers("second").orElse(List.of());

  private static final class Outside extends AbstractPlugin implements Layer {
    private final BiFunction<LayerContext, Node, Node> body;

    Outside(BiFunction<LayerContext, Node, Node> body) {
      super("outside", "A layer under test", FIRST, SECOND);
      this.body = body;
    }

    @Override
    public Node apply(LayerContext context, Node x) {
      return body.apply(context, x);
    }
  }

  private static Set<String> keys(String options, BiFunction<LayerContext, Node, Node> body) {
    Model model = Fixtures.model("real [2]", "outside: {" + options + "}");
    return Network.of(model, Fixtures.REGISTRY.with(new Outside(body))).weights().keySet();
  }

  private static Node both(LayerContext context, Node x) {
    return context.apply(context.get(FIRST), x).plus(context.apply(context.get(SECOND), x));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[dense: 2]", "[dense: 2, tanh]"})
  void twoListsNeverShareWeights(String second) {
    assertThatThrownBy(() -> keys("first: [dense: 2], second: " + second, LayerContextTest::both))
        .hasMessageContainingAll("0.0.weight", "branch");
  }

  @Test
  void listsThatCannotShareKeepTheirKeys() {
    assertThat(keys("first: [tanh], second: [dense: 2]", LayerContextTest::both))
        .containsExactly("0.0.weight", "0.0.bias");
  }

  @Test
  void oneListAppliedTwiceIsTied() {
    assertThat(
            keys(
                "",
                (context, x) ->
                    context.apply(
                        List.of(LayerSpec.of("dense", 2)),
                        context.apply(List.of(LayerSpec.of("dense", 2)), x))))
        .containsExactly("0.0.weight", "0.0.bias");
  }

  /** A running sum, which carries the sum at {@code back} positions from the end, or none for 0. */
  private static Node runningSum(LayerContext context, Node x, int back) {
    Node sum = context.carried("sum", Shape.of(1, 1), Domain.REAL);
    List<Node> sums = new ArrayList<>();
    for (int at = 0; at < x.shape().get(1); at++) {
      sum = sum.plus(x.slice(1, at, at + 1));
      sums.add(sum);
    }
    if (back > 0) {
      context.carry("sum", sums.get(Math.max(0, sums.size() - back)));
    }
    return Node.concat(1, sums);
  }

  @ParameterizedTest
  @CsvSource({"0, false", "1, true", "2, false"})
  void theContractPassesOnlyTheRightCarry(int back, boolean passes) {
    LayerContract contract =
        new LayerContract("outside", "{input: {shape: [1, 6], type: real}, layers: [outside]}") {
          @Override
          protected Registry registry() {
            return Fixtures.REGISTRY.with(
                new Outside((context, x) -> runningSum(context, x, back)));
          }
        };
    DynamicTest check =
        contract
            .checks()
            .filter(each -> each.getDisplayName().contains("block"))
            .findFirst()
            .orElseThrow();
    assertThat(catchThrowable(check.getExecutable()::execute) == null).isEqualTo(passes);
  }

  @Test
  void aLayerThatNeedsMoreThanTheHeapIsRefusedBeforeItRuns() {
    Layer hungry =
        new Outside((context, x) -> {
          context.needsMemory(1e15);
          return x;
        });
    Network network =
        Network.of(Fixtures.model("real [2]", "outside"), Fixtures.REGISTRY.with(hungry));
    assertThatThrownBy(() -> predict(network, 1, 2))
        .hasMessageContainingAll("layer 0", "1000000000 MB");
  }
}
