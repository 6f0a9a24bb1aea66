package dev.argand.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;

/** Each fault fails the check that is meant for it, and a sound plugin fails none. */
class BrokenPluginsTest {
  private static final Registry BUILT_IN = Registry.load();

  private record TestActivation(String name, String summary, String text) implements Activation {
    @Override
    public Formula formula(ActivationContext context) {
      return Formula.parse(text);
    }
  }

  private record TestLayer(String name, String summary, BiFunction<LayerContext, Node, Node> body)
      implements Layer {
    @Override
    public Node apply(LayerContext context, Node x) {
      return body.apply(context, x);
    }
  }

  private record TestPooling(String name, String summary, BiFunction<Node, int[], Node> body)
      implements Pooling {
    @Override
    public Node reduce(Options options, Node values, int... axes) {
      return body.apply(values, axes);
    }

    @Override
    public Set<Property> properties() {
      return EnumSet.of(Property.LIPSCHITZ, Property.PERMUTATION_INVARIANT, Property.ONTO);
    }
  }

  private record TestBackend(
      String name, String summary, int priority, BiFunction<Graph, Precision, Executable> body)
      implements Backend {
    @Override
    public Executable compile(Graph graph, Precision precision, int threads) {
      return body.apply(graph, precision);
    }
  }

  /** The names of the checks that fail, without the domain or example before them. */
  private static List<String> failures(Contract contract) {
    return contract
        .checks()
        .filter(check -> catchThrowable(check.getExecutable()::execute) != null)
        .map(DynamicTest::getDisplayName)
        .map(name -> name.replaceFirst(".*: ", ""))
        .distinct()
        .toList();
  }

  private static List<String> activation(String text, UnaryOperator<Complex> form) {
    return failures(
        new ActivationContract("test") {
          @Override
          protected Registry registry() {
            return BUILT_IN.with(new TestActivation("test", "A test", text));
          }

          @Override
          protected Optional<UnaryOperator<Complex>> closedForm() {
            return Optional.of(form);
          }
        });
  }

  private static List<String> layer(BiFunction<LayerContext, Node, Node> body) {
    return failures(
        new LayerContract("test", "input: {shape: [2, 6], type: complex}\nlayers: [test]") {
          @Override
          protected Registry registry() {
            return BUILT_IN.with(new TestLayer("test", "A test", body));
          }
        });
  }

  private static List<String> pooling(BiFunction<Node, int[], Node> body) {
    return failures(
        new PoolingContract("test") {
          @Override
          protected Registry registry() {
            return BUILT_IN.with(new TestPooling("test", "A test", body));
          }
        });
  }

  private static List<String> backend(BiFunction<Graph, Precision, Executable> body) {
    return failures(
        new BackendContract("test") {
          @Override
          protected Registry registry() {
            return BUILT_IN.with(new TestBackend("test", "A test", 0, body));
          }
        });
  }

  private static Executable scalar(Graph graph, Precision precision) {
    return BUILT_IN.backend("scalar").compile(graph, precision, 1);
  }

  private static void assumeSinglePrecisionArithmetic() {
    assumeTrue(
        BUILT_IN.backend().name().equals("vector"),
        "the scalar backend evaluates a formula in double precision");
  }

  @Test
  void soundPluginsPass() {
    assertThat(activation("conj(z)", Complex::conj)).isEmpty();
    assertThat(layer((_, x) -> x.times(x.roll(1, 1)))).isEmpty();
    assertThat(pooling(Node::mean)).isEmpty();
  }

  @Test
  void aPluginThatIsNotDeclaredAsAService() {
    assertThat(failures(new ActivationContract("absent") {}))
        .containsExactly("is registered, with a summary");
  }

  @Test
  void anActivationWithAnotherValue() {
    assertThat(activation("z", Complex::conj)).containsExactly("matches its closed form");
  }

  @Test
  void anActivationThatDividesByZero() {
    assertThat(activation("z / abs(z)", z -> z.times(1 / z.abs()))).contains("is finite at zero");
  }

  @Test
  void anActivationWhoseSquaresOverflow() {
    assumeSinglePrecisionArithmetic();
    assertThat(
            activation("z / sqrt(1 + re(z)^2 + im(z)^2)", z -> z.times(1 / Math.hypot(1, z.abs()))))
        .containsExactly("keeps its accuracy at edge values");
  }

  @Test
  void aPoolingThatRefusesEverything() {
    assertThat(
            pooling((_, _) -> {
              throw new ArgandException("no");
            }))
        .containsExactly("accepts real or complex input");
  }

  @Test
  void aLayerThatCutsAGradient() {
    assertThat(layer((_, x) -> x.times(x.detach())))
        .containsExactly("gradients match finite differences");
  }

  @Test
  void aLayerThatCancelsInSinglePrecision() {
    assumeSinglePrecisionArithmetic();
    assertThat(layer((_, x) -> x.map("(exp(z / 100000) - 1) * 100000"))).contains("backends agree");
  }

  @Test
  void aLayerThatLeaksAcrossSamples() {
    assertThat(layer((_, x) -> x.minus(x.meanOverBatch()))).contains("predicts each sample alone");
  }

  @Test
  void aLayerWithHiddenState() {
    AtomicInteger calls = new AtomicInteger();
    assertThat(layer((_, x) -> x.times(calls.incrementAndGet())))
        .contains("survives saving and loading");
  }

  @Test
  void aLayerThatClaimsASymmetryThatItLacks() {
    for (Symmetry claim : EnumSet.complementOf(EnumSet.of(Symmetry.NONE))) {
      assertThat(
              layer((context, x) -> {
                context.declare(claim);
                return x.pad(1, 1, -1, false);
              }))
          .containsExactly("has the symmetry that it claims");
    }
  }

  @Test
  void aLayerThatReadsFurtherThanItClaims() {
    for (Reach claim : List.of(Reach.of(2, 0), Reach.CAUSAL, new Reach(1, 1, 1, 1, true))) {
      assertThat(
              layer((context, x) -> {
                context.declare(List.of(claim));
                return x.roll(1, 2);
              }))
          .containsExactly("has the reach that it claims");
    }
  }

  @Test
  void aPoolingThatDependsOnOrder() {
    assertThat(
            pooling((values, axes) -> {
              int size = values.shape().get(axes[axes.length - 1]);
              return values
                  .times(Node.constant(Tensor.generateReal(Shape.of(size), n -> n + 1)))
                  .sum(axes);
            }))
        .containsExactly("has the symmetry that it claims", "is PERMUTATION_INVARIANT");
  }

  @Test
  void aPoolingThatGrowsTooFast() {
    assertThat(pooling((values, axes) -> values.map("z * abs(z)").sum(axes)))
        .containsExactly("is LIPSCHITZ");
  }

  @Test
  void aPoolingThatMissesValues() {
    assertThat(pooling((values, axes) -> values.map("abs(z)").sum(axes)))
        .containsExactly("is ONTO");
  }

  @Test
  void aPoolingThatIgnoresTheAxes() {
    assertThat(
            pooling((values, axes) -> values.sum(axes).plus(values.mean(axes).mean(1)).mean(axes)))
        .contains("pools windows alike");
  }

  @Test
  void aBackendThatDropsUpdates() {
    assertThat(
            backend((graph, precision) ->
                scalar(new Graph(graph.inputs(), graph.outputs()), precision)))
        .containsExactly("stores updates after all reads", "shares its variables, if it offers to");
  }

  @Test
  void aBackendThatIgnoresThePrecision() {
    assertThat(backend((graph, _) -> scalar(graph, Precision.SINGLE)))
        .contains("evaluates every function", "agrees with the reference on a network");
  }
}
