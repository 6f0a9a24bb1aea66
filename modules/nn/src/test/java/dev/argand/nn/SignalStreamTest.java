package dev.argand.nn;

import static dev.argand.nn.Fixtures.EXACT;
import static dev.argand.nn.Fixtures.assertClose;
import static dev.argand.nn.Fixtures.network;
import static dev.argand.nn.Fixtures.noise;
import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.InputSpec.real;
import static dev.argand.nn.Layers.activation;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.layer;
import static dev.argand.nn.Layers.pool;
import static dev.argand.nn.Layers.residual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.stream.BlockGraphs;
import dev.argand.nn.stream.SelfStarting;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Streams and long recordings against the same network run on the signal in one piece. */
class SignalStreamTest {
  private static final int ROUNDS = 10 * Fixtures.EFFORT;

  private static LayerSpec randomLayer(Random random, LayerSpec special) {
    LayerSpec conv =
        conv(2, 1 + random.nextInt(4))
            .with("dilation", 1 + random.nextInt(2))
            .with("anchor", List.of("first", "center", "last").get(random.nextInt(3)));
    return switch (random.nextInt(10)) {
      case 0 -> conv.with("stride", 2 + random.nextInt(2));
      case 1 -> conv.with("padding", "none");
      case 2 -> pool("mean").with("window", 3).with("stride", 2);
      case 3 -> layer("upsample").with("mode", random.nextBoolean() ? "linear" : "nearest");
      case 8 ->
          new LayerSpec("conv-transpose", conv.options(), conv.origin())
              .with("stride", 1 + random.nextInt(3))
              .with("padding", random.nextBoolean() ? "zeros" : "none");
      case 4 -> layer("test-trim");
      case 5 -> residual(conv, special, activation("tanh"));
      case 6, 7 -> special;
      default -> conv;
    };
  }

  private static Predictor randomPredictor(Random random, LayerSpec special) {
    LayerSpec[] layers =
        Stream.generate(() -> randomLayer(random, special)).limit(3).toArray(LayerSpec[]::new);
    return network(real(2, 64), layers).predictor(EXACT);
  }

  @Test
  void blocksOfAnyLengthGiveTheResultOfOnePiece() {
    Random random = new Random(1);
    for (int round = 0; round < ROUNDS; round++) {
      Predictor predictor = randomPredictor(random, layer("test-leak"));
      int length = 120 + random.nextInt(12);
      Tensor signal = noise(Domain.REAL, 2, 2, length);
      SignalStream stream = predictor.stream();
      List<Tensor> blocks = new ArrayList<>();
      for (int at = 0; at < length; ) {
        int end = Math.min(length, at + random.nextInt(random.nextBoolean() ? 3 : 30));
        blocks.add(stream.push(signal.slice(2, at, end)));
        at = end;
      }
      blocks.add(stream.finish());
      Tensor whole = predictor.whole(signal, Mode.PREDICTION);
      assertThatCode(
              () -> {
                assertClose(Tensor.concat(2, blocks), whole, 1e-12);
                assertClose(predictor.predict(signal), whole, 1e-12);
              })
          .as("%s", predictor.network().model().layers())
          .doesNotThrowAnyException();
    }
  }

  @Test
  void oneGraphFromAStateOfZerosGivesTheResultOfOnePiece() {
    Random random = new Random(3);
    for (int round = 0; round < ROUNDS; round++) {
      Predictor predictor = randomPredictor(random, LayerSpec.of("gru", 2));
      BlockGraphs graphs = SignalStream.graphs(predictor.network());
      int stride = graphs.reach().period();
      List<Executable> plans = new ArrayList<>();
      SelfStarting start = null;
      for (int strides : new int[] {1, 5}) {
        start = SelfStarting.of(graphs, strides * stride);
        List<Node> inputs = new ArrayList<>(start.state());
        inputs.addFirst(start.block());
        plans.add(EXACT.compile(Fixtures.PLUGINS, new Graph(inputs, start.merged())));
        predictor.network().load(plans.getLast(), "");
      }
      List<Tensor> values = new ArrayList<>();
      for (Node state : start.state()) {
        values.add(
            Tensor.builder(state.shape().prepend(2), state.domain(), Precision.DOUBLE).build());
      }
      int length = graphs.context() + 30 * stride;
      Tensor signal = noise(Domain.REAL, 2, 2, length);
      List<Tensor> blocks = new ArrayList<>();
      for (int at = 0, plan; at + 5 * stride <= length; at += (1 + 4 * plan) * stride) {
        plan = random.nextInt(2);
        values.addFirst(signal.slice(2, at, at + (1 + 4 * plan) * stride));
        values = new ArrayList<>(plans.get(plan).run(values.toArray(Tensor[]::new)));
        blocks.add(values.removeFirst());
      }
      Tensor all = Tensor.concat(2, blocks);
      Tensor whole = predictor.whole(signal, Mode.PREDICTION);
      int count = all.shape().get(2) - start.delay();
      assertThat(all.slice(2, 0, start.delay()).toDoubles())
          .isEqualTo(new double[2 * all.shape().get(1) * start.delay()]);
      assertClose(
          all.slice(2, start.delay(), start.delay() + count), whole.slice(2, 0, count), 1e-12);
    }
  }

  @Test
  void longRecordingsGiveTheResultOfOnePiece() {
    Random random = new Random(2);
    for (int round = 0; round < ROUNDS / 2; round++) {
      Predictor predictor = randomPredictor(random, conv(2, 4).with("padding", "circular"));
      Tensor signal = noise(Domain.REAL, 2, 2, 5000 + random.nextInt(3000));
      assertThat(PredictedRecording.of(predictor, Recording.of(signal))).isPresent();
      assertClose(predictor.predict(signal), predictor.whole(signal, Mode.PREDICTION), 1e-12);
    }
  }

  @Test
  void aRecurrenceCarriesItsState() {
    SignalStream stream = network(real(1, 4), layer("test-leak")).predictor(EXACT).stream();
    assertThat(stream.latency()).isZero();
    assertThat(stream.push(Tensor.real(Shape.of(2), 1, 0.0)).toDoubles()).containsExactly(1, 0.9);
    assertThat(stream.push(Tensor.real(Shape.of(1), 0.0)).toDoubles()).containsExactly(0.9 * 0.9);
    assertThat(stream.finish().shape()).isEqualTo(Shape.of(1, 0));
  }

  @Test
  void gatedLayersStreamBetweenConvolutions() {
    Predictor predictor =
        network(
                complex(1, 4),
                conv(2, 3),
                LayerSpec.of("gru", 2),
                conv(2, 3),
                LayerSpec.of("lstm", 2))
            .withScales(new Scales(List.of(2.0)), new Scales(List.of(3.0, 4.0)))
            .predictor(EXACT);
    Tensor signal = noise(Domain.COMPLEX, 1, 1, 17);
    assertClose(predictor.predict(signal), predictor.whole(signal, Mode.PREDICTION), 1e-12);
  }

  @Test
  void outputsLagByTheLatency() {
    SignalStream stream = network(complex(1, 16), conv(3, 5), conv(2, 3)).predictor(EXACT).stream();
    assertThat(stream.latency()).isEqualTo(3);
    assertThat(Stream.of(2, 2, 10).map(n -> stream.push(noise(Domain.COMPLEX, 1, n)).shape()))
        .containsExactly(Shape.of(2, 0), Shape.of(2, 1), Shape.of(2, 10));
    assertThat(stream.finish().shape()).isEqualTo(Shape.of(2, 3));
    assertThatThrownBy(stream::finish).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void whatCannotStreamIsNamed() {
    assertThatThrownBy(network(real(1, 8), conv(1, 3), pool("sum")).predictor(EXACT)::stream)
        .hasMessageContaining("layer 1 (pool) reads the whole signal");
    assertThatThrownBy(network(real(1, 8).wrapping(), conv(1, 3)).predictor(EXACT)::stream)
        .hasMessageContaining("layer 0 (conv) wraps around");
  }
}
