package dev.argand.nn;

import static dev.argand.nn.Fixtures.PLUGINS;
import static dev.argand.nn.Fixtures.network;
import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.InputSpec.real;
import static dev.argand.nn.Layers.activation;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.dense;
import static dev.argand.nn.Layers.fcnn;
import static dev.argand.nn.Layers.flow;
import static dev.argand.nn.Layers.layer;
import static dev.argand.nn.Layers.parallel;
import static dev.argand.nn.Layers.pool;
import static dev.argand.nn.Layers.repeat;
import static dev.argand.nn.Layers.residual;
import static dev.argand.nn.Layers.sequence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Limits;
import dev.argand.nn.tracing.Locality;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class TraceTest {
  private static final LayerSpec FCNN = fcnn(2, 3, "tanh");

  @Test
  void keysArePathsOfListPositions() {
    Network network =
        network(
            complex(1, 8),
            conv(2, 3),
            activation("modrelu"),
            repeat(2, flow(conv(2, 1).with("bias", false))),
            parallel("sum", List.of(List.of(), List.of(activation("tanh"), conv(2, 1)))));
    assertThat(network.weights().keySet())
        .containsExactly(
            "0.weight",
            "0.bias",
            "1.bias",
            "2.0.0.0.weight",
            "2.1.0.0.weight",
            "3.1.1.weight",
            "3.1.1.bias");
    assertThat(network.trace().layers())
        .extracting(TracedLayer::parameterCount)
        .containsExactly(16L, 2L, 16L, 12L);
    assertThat(network.parameterCount()).isEqualTo(46);
  }

  @Test
  void compositesExpandToWhatTheyStandFor() {
    assertThat(TracedLayer.expanded(network(real(1, 8), repeat(2, FCNN)).trace().layers()))
        .extracting(TracedLayer::name)
        .containsExactly("conv", "tanh", "conv", "conv", "tanh", "conv");
  }

  @Test
  void reachFollowsTheDataFlow() {
    LayerSpec causal = conv(1, 4).with("anchor", "last");
    assertThat(reach(parallel("sum", List.of(List.of(causal), List.of(conv(1, 5))))))
        .isEqualTo(Reach.of(3, 2));
    assertThat(reach(flow(causal).with("steps", 2))).isEqualTo(Reach.of(2 * 4 * 3, 0));
    assertThat(reach(conv(1, 3).with("stride", 2), conv(1, 3).with("dilation", 3)))
        .isEqualTo(new Reach(7, 7, 2, 1, false));
    assertThat(reach(residual(FCNN))).isEqualTo(new Reach(0, 2, 1, 1, true));
    assertThat(reach(layer("test-leak"), conv(1, 3))).isEqualTo(Reach.of(Reach.UNBOUNDED, 1));
    assertThat(reach(pool("sum")).isBounded()).isFalse();
  }

  private static Reach reach(LayerSpec... layers) {
    return network(real(1, 32), layers).reach().getFirst();
  }

  @Test
  void theFamiliesHaveTheirSymmetries() {
    InputSpec field = real(1, 5, 3);
    assertThat(
            List.of(
                Families.eqCnn(field, 2, FCNN),
                Families.eqResCnn(field, 2, FCNN),
                Families.eqCode(field, 2, FCNN)))
        .allMatch(model -> Trace.of(model, PLUGINS).symmetry() == Symmetry.EQUIVARIANT);
    assertThat(
            List.of(
                Families.cnn(field, 2, FCNN, "max"),
                Families.resCnn(field, 2, FCNN, "sum"),
                Families.code(field, 2, FCNN, "mean").then(dense(3))))
        .allMatch(model -> Trace.of(model, PLUGINS).symmetry() == Symmetry.INVARIANT);
    assertThat(network(field, conv(1, 3), pool("sum")).symmetry()).isEqualTo(Symmetry.NONE);
    assertThat(network(field.wrapping(), conv(1, 3), layer("flatten")).symmetry())
        .isEqualTo(Symmetry.NONE);
  }

  @Test
  void aLayerThatStatesNothingIsJudgedByItsPrimitives() {
    Node matrix = Node.variable("m", Shape.of(4, 4), Domain.REAL);
    assertThat(judge((_, x) -> Node.contract("oi,ix->ox", matrix, x.roll(0, 1))))
        .isEqualTo(new Locality(Symmetry.EQUIVARIANT, List.of(Reach.POINT)));
    assertThat(judge((_, x) -> x.minus(x.mean(1))))
        .isEqualTo(Locality.global(Symmetry.EQUIVARIANT, 1));
    assertThat(judge((_, x) -> x.max(1).reshape(Shape.of(4))))
        .isEqualTo(Locality.global(Symmetry.INVARIANT, 1));
    assertThat(
            List.of(
                judge((_, x) -> x.permute(1, 0)),
                judge((_, x) -> x.stride(1, 3, 4, -1)),
                judge((_, x) -> x.plus(Node.range(4))),
                judge((_, x) -> x.sum(1).plus(Node.range(4)).times(x)),
                judge((_, x) -> Node.contract("oi,xi->xo", matrix, x))))
        .containsOnly(Locality.global(Symmetry.NONE, 1));
  }

  private static Locality judge(BiFunction<LayerContext, Node, Node> body) {
    Trace trace = Trace.of(Model.of(real(4, 4), layer("judged")), with("judged", body));
    return new Locality(trace.symmetry(), trace.reach());
  }

  private static Registry with(String name, BiFunction<LayerContext, Node, Node> body) {
    return PLUGINS.with(new Fixtures.Outside(name, body));
  }

  @Test
  void stateIsSavedButNotLearnedAndChangesOnlyInTraining() {
    Registry registry =
        with(
            "counter",
            (context, x) -> {
              Node count = context.state("count", Shape.of(1), Domain.REAL, Initializer.zeros());
              context.update(count, count.plus(Node.batchSize()));
              return x;
            });
    Network network = Network.of(Model.of(real(2), layer("counter")), registry);
    assertThat(network.weights()).containsOnlyKeys("0.count");
    assertThat(network.parameterCount()).isZero();
    assertThat(network.trace().updates()).isEmpty();
    assertThat(network.trace(network.trace().input(), Mode.TRAINING).updates()).hasSize(1);
  }

  @Test
  void faultsNameTheInnermostLayer() {
    assertThatThrownBy(() ->
            network(complex(1, 8), conv(2, 3), residual(activation("tanh"), activation("relu"))))
        .isInstanceOf(ArgandException.class)
        .hasMessageStartingWith("layer 1.1 (relu): ");
    assertThatThrownBy(() -> network(complex(1, 8), fcnn(2, 2, "relu")))
        .hasMessageStartingWith("layer 0.1 (relu, in fcnn): ");
    Registry registry =
        with(
            "faulty",
            (_, _) -> {
              throw new NoSuchMethodError("gone");
            });
    assertThatThrownBy(() -> Trace.of(Model.of(real(1), layer("faulty")), registry))
        .isInstanceOf(ArgandException.class)
        .hasMessageContainingAll("layer 0 (faulty)", "test-classes", "another version");
  }

  @Test
  void weightsDependOnTheSeedAndMustFit() {
    Model model = Model.of(real(3), dense(2));
    Network network = Network.of(model.withTrain("seed", 1), PLUGINS);
    assertThat(network.weights())
        .isEqualTo(Network.of(model.withTrain("seed", 1), PLUGINS).weights())
        .isNotEqualTo(Network.of(model.withTrain("seed", 2), PLUGINS).weights());
    assertThat(
            Network.of(model.withTrain("init", "zeros"), PLUGINS)
                .weights()
                .get("0.weight")
                .toDoubles())
        .containsOnly(0);
    Tensor pair = Tensor.real(Shape.of(2), 1, 2.0);
    assertThatThrownBy(() -> network.withWeights(Map.of("0.bias", pair, "fc.weight", pair)))
        .hasMessageContainingAll("missing: 0.weight", "unused: fc.weight");
    assertThatThrownBy(() -> network.withSomeWeights(Map.of("0.bias", pair.toComplex())))
        .hasMessageContaining("0.bias is complex [2], but the model needs real [2]");
  }

  @Test
  void aThousandLayersBuildAndExcessIsRefused() {
    assertThat(Network.of(Families.eqResCnn(real(1, 8, 8), 1000, FCNN), PLUGINS).weights())
        .hasSize(3000);
    LayerSpec nested = activation("tanh");
    for (int depth = 0; depth <= Limits.NESTING; depth++) {
      nested = sequence(nested);
    }
    Map<LayerSpec, String> excesses =
        Map.of(
            nested,
            "nest more than",
            repeat(100_000, repeat(100_000, FCNN)),
            "the limit",
            conv(1 << 30, 3),
            "entries",
            conv(1, 1 << 30).with("dilation", 1 << 30),
            "limit");
    excesses.forEach((layer, cause) ->
        assertThatThrownBy(() -> network(real(1, 8), layer))
            .isInstanceOf(ArgandException.class)
            .hasMessageContaining(cause));
    assertThatThrownBy(() -> network(real(40_000), repeat(5000, dense(40_000))))
        .hasMessageContaining("the weights would take");
  }
}
