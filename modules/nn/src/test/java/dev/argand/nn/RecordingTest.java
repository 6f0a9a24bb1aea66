package dev.argand.nn;

import static dev.argand.nn.Fixtures.EXACT;
import static dev.argand.nn.Fixtures.assertClose;
import static dev.argand.nn.Fixtures.network;
import static dev.argand.nn.Fixtures.noise;
import static dev.argand.nn.Layers.activation;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.dense;
import static dev.argand.nn.Layers.flow;
import static dev.argand.nn.Layers.layer;
import static dev.argand.nn.Layers.residual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** However a recording is cut or read, its outputs are those of one graph over all of it. */
class RecordingTest {
  private static final LayerSpec SKIP =
      residual(
          conv(2, 3).with("stride", 2),
          layer("conv-transpose").with("channels", 1).with("kernel", 3).with("stride", 2));

  private static LayerSpec randomLayer(Random random) {
    LayerSpec conv =
        conv(1, 1 + random.nextInt(4))
            .with("padding", List.of("zeros", "circular", "none").get(random.nextInt(3)))
            .with("stride", 1 + random.nextInt(3) / 2 * (1 + random.nextInt(2)));
    return random.nextInt(6) == 0
        ? layer("conv-transpose").with("channels", 1).with("kernel", 3).with("stride", 2)
        : conv;
  }

  @Test
  void chunksOfRandomModelsGiveTheOutputsOfTheWhole() {
    Random random = new Random(1);
    for (int round = 0; round < 25 * Fixtures.EFFORT; round++) {
      Network network =
          network(
              InputSpec.real(1, 60), randomLayer(random), randomLayer(random), randomLayer(random));
      Predictor predictor = network.predictor(EXACT);
      int length = 200 + random.nextInt(200);
      Tensor signal = noise(Domain.REAL, 1, 1, length);
      Tensor whole = predictor.whole(signal, Mode.PREDICTION);
      Chunks chunks = Chunks.of(network.reach().getFirst(), 1 + random.nextInt(30));
      List<Chunk> all = chunks.covering(new Range(0, length), length);
      Tensor outputs =
          predictor.predict(Chunks.read(all, all.getFirst().width(), Recording.of(signal)::read));
      double[] joined = new double[whole.size()];
      for (Chunk chunk : all) {
        for (Range valid : chunk.valid()) {
          long first = chunks.outputsBefore(valid.from());
          long end = valid.to() == length ? joined.length : chunks.outputsBefore(valid.to());
          long source =
              chunk.number() * outputs.shape().get(2)
                  + chunks.outputsBefore(chunk.offset(valid.from()));
          for (long at = first; at < Math.min(end, joined.length); at++) {
            joined[(int) at] = outputs.re((int) (source + at - first));
          }
        }
      }
      assertThat(joined).as("%s", network).containsExactly(whole.toDoubles(), within(1e-12));
      assertThat(network.outputLength(length)).isEqualTo(whole.size());
    }
  }

  @Test
  void outputsReadInAnyOrderHaveTheSameBits() {
    Random random = new Random(2);
    Tensor signal = noise(Domain.REAL, 2, 1, 4501);
    for (LayerSpec last : List.of(SKIP, conv(2, 4).with("stride", 3), layer("test-leak"))) {
      Predictor predictor = network(InputSpec.real(1, 16), conv(1, 3), last).predictor(EXACT);
      Tensor whole = predictor.predict(signal);
      Recording outputs = predictor.predict(Recording.of(signal));
      assertThat(outputs.length()).isEqualTo(whole.shape().get(2));
      for (int round = 0; round < 6; round++) {
        int to = (int) outputs.length() - round * random.nextInt(250);
        int from = random.nextInt(to);
        assertThat(outputs.read(from, to)).isEqualTo(whole.slice(2, from, to));
      }
    }
  }

  @Test
  void aSkipConnectionAroundAStrideTakesAnOddLength() {
    Predictor predictor = network(InputSpec.real(1, 16), SKIP).predictor(EXACT);
    for (int length : new int[] {101, 4501}) {
      Tensor signal = noise(Domain.REAL, 1, 1, length);
      Tensor even = Tensor.concat(2, List.of(signal, Tensor.real(Shape.of(1, 1, 1), 0.0)));
      assertClose(
          predictor.predict(signal),
          predictor.whole(even, Mode.PREDICTION).slice(2, 0, length),
          1e-12);
    }
  }

  @Test
  void anInverseIsRefinedToRoundingOrRefused() {
    LayerSpec coarse = flow(dense(2), activation("tanh")).with("steps", 2).with("method", "euler");
    Predictor predictor = network(InputSpec.real(2), coarse).predictor(EXACT);
    Tensor points = noise(Domain.REAL, 20, 2);
    assertClose(predictor.invert(predictor.predict(points)), points, 1e-10);

    // Everything ends within rounding of 1.
    LayerSpec squeeze = flow(activation("25 * (1 - z)")).with("steps", 40);
    Predictor single =
        network(InputSpec.real(2), squeeze).predictor(EXACT.withPrecision(Precision.SINGLE));
    assertThatThrownBy(() -> single.invert(single.predict(points)))
        .hasMessageContaining("cannot be inverted");
  }
}
