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
import static dev.argand.nn.Layers.residual;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.LayerSpec;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A stream in the caller's own memory, and what a service needs of it. */
class StreamServiceTest {
  private static SignalStream doubling() {
    return network(complex(1, 8), activation("2 * z")).predictor(EXACT).stream();
  }

  /** [channels, instants] as interleaved numbers. */
  private static double[] interleaved(Tensor signal) {
    int channels = signal.shape().get(0);
    int length = signal.shape().get(1);
    return Tensor.generateComplex(
            Shape.of(length, channels), at -> signal.get(at % channels * length + at / channels))
        .toDoubles();
  }

  @Test
  void streamsOnManyThreadsShareOnePredictor() {
    Predictor predictor =
        network(complex(2, 8), conv(3, 4).with("stride", 2), LayerSpec.of("gru", 3))
            .predictor(EXACT);
    Tensor signal = noise(Domain.COMPLEX, 2, 1501);
    double[] input = interleaved(signal);
    double[] expected = interleaved(predictor.predict(signal));
    IntStream.range(0, 4)
        .parallel()
        .forEach(seed -> {
          Random random = new Random(seed);
          SignalStream stream = predictor.stream();
          stream.push(input, 0, 77, new double[expected.length], 0);
          stream.reset();
          double[] output = new double[expected.length];
          int written = 0;
          for (int at = 0, count; at < 1501; at += count) {
            count = Math.min(1501 - at, random.nextInt(1 << (3 * seed + 2)));
            int promised = stream.outputsFor(count);
            assertThat(stream.push(input, 4 * at, count, output, 6 * written))
                .isEqualTo(promised)
                .isLessThanOrEqualTo(stream.maxOutputs(count));
            written += promised;
          }
          assertThat(stream.outputsAtFinish()).isEqualTo(751 - written);
          stream.finish(output, 6 * written);
          assertThat(output).containsExactly(expected, within(1e-12));
        });
  }

  @Test
  void shortsAreFractionsThatSaturate() {
    SignalStream stream = doubling();
    short[] output = new short[4];
    stream.push(new short[] {100, -16384, 16384, -20000}, output);
    assertThat(output).containsExactly(new short[] {200, -32768, 32767, -32768});
    assertThat(stream.saturated()).isEqualTo(2);
    stream.reset();
    assertThat(stream.saturated()).isZero();
  }

  @Test
  void buffersAdvanceAndSegmentsKeepTheirByteOrder() {
    SignalStream stream = doubling();
    FloatBuffer input = FloatBuffer.wrap(new float[] {9, 1, 2, 3}).position(1);
    FloatBuffer output = FloatBuffer.allocate(4).position(2);
    assertThat(stream.push(input, output)).isEqualTo(1);
    assertThat(output.array()).containsExactly(0, 0, 2, 4);
    assertThat(List.of(input.position(), output.position())).containsExactly(3, 4);

    ShortBuffer shorts = ShortBuffer.allocate(2);
    stream.push(ShortBuffer.wrap(new short[] {3, -4}), shorts);
    assertThat(shorts.array()).containsExactly(new short[] {6, -8});

    double[] wide = new double[2];
    MemorySegment bytes = MemorySegment.ofArray(new byte[] {0x20, 0, (byte) 0xC0, 0});
    var bigEndian = JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN).withByteAlignment(1);
    stream.push(bytes, bigEndian, 1, MemorySegment.ofArray(wide), JAVA_DOUBLE);
    assertThat(wide).containsExactly(0.5, -1);
    assertThatThrownBy(() -> stream.push(bytes, JAVA_INT, 0, bytes, JAVA_INT))
        .hasMessageContaining("float, short or double, not int");
  }

  @Test
  void aRefusedBlockLeavesTheStreamAsItWas() {
    SignalStream stream = network(real(1, 4), layer("test-leak")).predictor(EXACT).stream();
    float[] output = new float[2];
    stream.push(new float[] {1}, output);
    assertThatThrownBy(() -> stream.push(new float[] {5, Float.NaN}, output))
        .hasMessageContaining("instant 2 of the stream, at 1 in this block, is not finite");
    assertThatThrownBy(() -> stream.push(Tensor.real(Shape.of(1), Double.NEGATIVE_INFINITY)))
        .hasMessageContaining("instant 1 of the stream");
    assertThatThrownBy(() -> stream.push(new float[3], output))
        .hasMessageContaining("3 outputs of 1 numbers each, but room for only 2");
    assertThatThrownBy(() -> stream.push(new float[3], 2, 2, output, 0))
        .hasMessageContaining("do not lie in an input of 3 numbers");
    assertThatThrownBy(() -> doubling().push(new float[3], output))
        .hasMessageContaining("no whole number of instants");

    stream.onNonFinite(SignalStream.NonFinite.ZERO).push(new float[] {Float.NaN, 0}, output);
    assertThat(output).containsExactly(0.9f, 0.81f);
    assertThat(stream.nonFiniteSamples()).isEqualTo(1);
  }

  @Test
  void aBlockIsFilteredInPlaceOnlyWhereNoInputIsLost() {
    Predictor filter = network(real(1, 8), conv(1, 5)).predictor(EXACT);
    Tensor signal = noise(Domain.REAL, 1, 100);
    double[] block = signal.toDoubles();
    SignalStream stream = filter.stream();
    assertThatThrownBy(() -> stream.push(block, 0, 99, block, 1)).hasMessageContaining("overwrite");
    stream.finish(block, stream.push(block, block));
    assertThat(block).containsExactly(filter.predict(signal).toDoubles(), within(1e-12));

    SignalStream widening = network(real(1, 8), conv(2, 1)).predictor(EXACT).stream();
    MemorySegment all = MemorySegment.ofArray(block);
    assertThatThrownBy(() -> widening.push(block, 0, 30, block, 0))
        .hasMessageContaining("overwrite");
    assertThatThrownBy(() -> widening.push(all, JAVA_DOUBLE, 30, all.asSlice(8 * 29), JAVA_DOUBLE))
        .hasMessageContaining("overwrite");
    assertThat(widening.push(block, 0, 30, block, 30)).isEqualTo(30);
    assertThat(widening.push(all, JAVA_DOUBLE, 30, all.asSlice(8 * 30), JAVA_DOUBLE)).isEqualTo(30);
  }

  @Test
  void aStateThatOverflowsStartsAgain() {
    SignalStream stream = network(real(1, 4), layer("test-leak")).predictor(EXACT).stream();
    double[] output = new double[40];
    double[] input = new double[40];
    Arrays.fill(input, 0, 2, Double.MAX_VALUE);
    input[39] = 3;
    stream.push(input, output);
    assertThat(output[1]).isInfinite();
    assertThat(output[39]).isEqualTo(3);
    assertThat(stream.overflows()).isEqualTo(1);
  }

  @Test
  void aReflectionHoldsShortFirstBlocksBack() {
    Predictor predictor =
        network(
                real(1, 16),
                layer("pad").with("before", 4).with("mode", "reflect"),
                conv(1, 5).with("padding", "none"))
            .predictor(EXACT);
    for (int length : new int[] {5, 50}) {
      Tensor signal = noise(Domain.REAL, 1, length);
      SignalStream stream = predictor.stream();
      List<Tensor> blocks = new ArrayList<>();
      IntStream.range(0, length)
          .forEach(at -> blocks.add(stream.push(signal.slice(1, at, at + 1))));
      blocks.add(stream.finish());
      assertClose(Tensor.concat(1, blocks), predictor.predict(signal), 1e-12);
    }
  }

  @Test
  void aBlockRecomputesNoContext() {
    Network network =
        network(
            complex(2, 8),
            conv(2, 9),
            residual(conv(2, 3).with("dilation", 100), activation("tanh")),
            conv(1, 33));
    assertThat(SignalStream.graphs(network).block(16).nodes())
        .filteredOn(node -> node.primitive() instanceof Primitive.Convolve)
        .extracting(node -> node.shape().get(1))
        .containsExactly(16, 16, 16);
  }
}
