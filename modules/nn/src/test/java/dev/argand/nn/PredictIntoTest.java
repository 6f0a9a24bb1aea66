package dev.argand.nn;

import static dev.argand.nn.Fixtures.EXACT;
import static dev.argand.nn.Fixtures.PLUGINS;
import static dev.argand.nn.Fixtures.network;
import static dev.argand.nn.Fixtures.noise;
import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.InputSpec.real;
import static dev.argand.nn.Layers.activation;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.dense;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Predictions in the caller's own arrays, and what a predictor holds meanwhile. */
class PredictIntoTest {
  private final List<Executable> closed = new ArrayList<>();

  @Test
  void flatArraysHoldInterleavedSamples() {
    Predictor predictor = network(complex(2), activation("i * z")).predictor(EXACT);
    float[] one = new float[4];
    predictor.predict(new float[] {1, 2, 3, 4}, one);
    assertThat(one).containsExactly(-2, 1, -4, 3);
    predictor.predict(new float[] {5, 6, 7, 8}, one);
    assertThat(one).containsExactly(-6, 5, -8, 7);
    double[] two = {1, 2, 3, 4, 5, 6, 7, 8};
    predictor.predict(two, two);
    assertThat(two).containsExactly(-2, 1, -4, 3, -6, 5, -8, 7);
    predictor.predict(new float[0], new float[0]);
    assertThatThrownBy(() -> predictor.predict(new float[6], one))
        .hasMessage("a sample is complex [2], which takes 4 numbers, but the input has 6");
    assertThatThrownBy(() -> predictor.predict(new float[8], one))
        .hasMessageContaining("takes 8 numbers, but the array for them has 4");
  }

  @Test
  void wrappedArraysAreReadAndWrittenWhereTheyAre() {
    Predictor predictor = network(real(3), activation("2 * z")).predictor(EXACT);
    double[] x = {1, 2, 3};
    float[] y = new float[3];
    Tensor input = Tensor.wrap(Shape.of(3), Plane.wrap(x));
    Tensor.Builder output = Tensor.builder(Shape.of(3), Plane.wrap(y));
    predictor.predict(input, output);
    assertThat(y).containsExactly(2, 4, 6);
    x[1] = 5;
    predictor.predict(input, output);
    assertThat(y).containsExactly(2, 10, 6);
    assertThatThrownBy(() -> predictor.predict(noise(Domain.REAL, 2, 3), output))
        .hasMessage("the outputs are real [2, 3], but the room for them is real [3]");
    assertThatThrownBy(() -> predictor.predict(input, Tensor.builder(Shape.of(3), Plane.wrap(x))))
        .hasMessageContaining("an array of its own");
    assertThatThrownBy(() -> Tensor.wrap(Shape.of(3), Plane.wrap(x), Plane.wrap(y)))
        .hasMessageContaining("differ in precision");
  }

  @Test
  void aLongRecordingFillsTheRoomToo() {
    Predictor predictor = network(real(1, 8), conv(1, 3)).predictor(EXACT);
    Tensor x = noise(Domain.REAL, 1, 1, 5000);
    Tensor.Builder room = Tensor.builder(x.shape(), Domain.REAL, Precision.DOUBLE);
    predictor.predict(x, room);
    assertThat(room.build()).isEqualTo(predictor.predict(x));
  }

  @Test
  void aWarmCallAllocatesNothing() {
    Predictor predictor = idle(network(complex(4), dense(2)));
    Tensor input = noise(Domain.COMPLEX, 3, 4);
    Tensor.Builder output = Tensor.builder(Shape.of(3, 2), Domain.COMPLEX, Precision.SINGLE);
    assertThat(bytesOfAThousand(() -> predictor.predict(input, output))).isLessThan(8000);
    float[] x = new float[8];
    float[] y = new float[4];
    assertThat(bytesOfAThousand(() -> predictor.predict(x, y))).isLessThan(8000);
  }

  /** The smallest object takes 16 bytes, and the JVM allocates a few of its own. */
  private static long bytesOfAThousand(Runnable call) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    call.run();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int done = 0; done < 1000; done++) {
      call.run();
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  @Test
  void evictedPlansAreClosedUnlessTheyAreHeld() {
    Predictor predictor = idle(network(real(1, 4), activation("z")));
    Executable held = predictor.executable();
    for (int length = 5; length < 25; length++) {
      assertThat(predictor.predict(noise(Domain.REAL, 1, 1, length)).size()).isEqualTo(length);
    }
    assertThat(closed).hasSize(4).doesNotContain(held);
  }

  /** A predictor whose backend computes nothing, since kernels allocate until they are compiled. */
  private Predictor idle(Network network) {
    return Network.of(network.model(), PLUGINS.with(new IdleBackend("idle", "Idles", 0, closed)))
        .predictor(EXACT.withBackend("idle"));
  }

  private record IdleBackend(String name, String summary, int priority, List<Executable> closed)
      implements Backend {
    @Override
    public Executable compile(Graph graph, Precision precision, int threads) {
      Executable real = EXACT.compile(PLUGINS, graph);
      return new Executable() {
        @Override
        public Set<String> variables() {
          return Set.of();
        }

        @Override
        public void set(String variable, Tensor value) {}

        @Override
        public void set(String variable, double value) {}

        @Override
        public Tensor get(String variable) {
          return real.get(variable);
        }

        @Override
        public List<Tensor.Builder> newOutputs(int samples) {
          return real.newOutputs(samples);
        }

        @Override
        public void run(Batch batch, List<Tensor.Builder> outputs) {}

        @Override
        public void close() {
          closed.add(this);
        }
      };
    }
  }
}
