package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.REGISTRY;
import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predict;
import static dev.argand.conformance.plugins.Fixtures.probe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.nn.Network;
import dev.argand.testkit.PoolingContract;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every built-in pooling: what it claims is true, and what it does not claim is false. */
class PoolingsTest {
  static List<String> names() {
    return Fixtures.names(Registry.Kind.POOLING);
  }

  private static Stream<DynamicTest> checks(String name, Registry registry) {
    return new PoolingContract(name) {
      @Override
      protected Registry registry() {
        return registry;
      }
    }.checks();
  }

  @TestFactory
  Stream<DynamicNode> keepTheContract() {
    return names().stream().map(name -> dynamicContainer(name, checks(name, REGISTRY)));
  }

  /** A pooling that claims just the properties which another does not. */
  private static final class Contrary extends AbstractPlugin implements Pooling {
    private final Configured<Pooling> original;

    Contrary(String name) {
      super("contrary", "The opposite claims");
      original = REGISTRY.pooling(LayerSpec.of(name));
    }

    @Override
    public Node reduce(Options options, Node values, int... axes) {
      return original.plugin().reduce(original.options(), values, axes);
    }

    @Override
    public Set<Property> properties() {
      return EnumSet.complementOf(EnumSet.copyOf(original.plugin().properties()));
    }
  }

  @ParameterizedTest
  @MethodSource("names")
  void whatIsNotClaimedHasACounterexample(String name) {
    Contrary contrary = new Contrary(name);
    for (Pooling.Property claim : contrary.properties()) {
      assertThat(
              checks("contrary", REGISTRY.with(contrary))
                  .filter(check -> check.getDisplayName().endsWith("is " + claim)))
          .isNotEmpty()
          .allMatch(
              check -> catchThrowable(check.getExecutable()::execute) instanceof AssertionError);
    }
  }

  @ParameterizedTest
  @MethodSource("names")
  void noneHidesANaN(String name) {
    assertThat(predict(network("real [1, 3]", "pool: " + name), 1, Double.NaN, 2)[0]).isNaN();
  }

  @Test
  void smoothOnesMatchTheirClosedForms() {
    double a = Math.exp(1);
    double b = Math.exp(2);
    assertThat(predict(network("real [1, 2]", "pool: logsumexp"), 1, 2)[0])
        .isCloseTo(Math.log(a + b), within(Fixtures.ROUNDING));
    assertThat(predict(network("real [1, 2]", "pool: softmax-modulus"), 1, -2)[0])
        .isCloseTo((a - 2 * b) / (a + b), within(Fixtures.ROUNDING));
  }

  @Test
  void logsumexpOfNothingButMaskedValuesIsMinusInfinity() {
    double masked = Double.NEGATIVE_INFINITY;
    assertThat(predict(network("real [1, 2]", "pool: logsumexp"), masked, masked))
        .containsExactly(masked);
  }

  @Test
  void onlyEqualWinnersShareTheGradient() {
    Network network = network("complex [1, 4]", "pool: max-modulus");
    Tensor values = Tensor.interleaved(Shape.of(1, 1, 4), 3.0, 4, 3, -4, 3, 4, -5, 0);
    Tensor cotangent = Tensor.interleaved(Shape.of(1, 1), 2.0, 6);
    assertThat(probe(network).run(values, cotangent).inputGradient().toDoubles())
        .containsExactly(new double[] {1, 3, 0, 0, 1, 3, 0, 0}, within(0.0));
    for (String name : List.of("max", "min")) {
      Tensor ties = Tensor.real(Shape.of(1, 1, 2), 4.0, 4);
      assertThat(
              probe(network("real [1, 2]", "pool: " + name)).run(ties).inputGradient().toDoubles())
          .containsExactly(0.5, 0.5);
    }
  }
}
