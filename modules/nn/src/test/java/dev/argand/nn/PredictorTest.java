package dev.argand.nn;

import static dev.argand.nn.Fixtures.EXACT;
import static dev.argand.nn.Fixtures.PLUGINS;
import static dev.argand.nn.Fixtures.assertClose;
import static dev.argand.nn.Fixtures.network;
import static dev.argand.nn.Fixtures.noise;
import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.InputSpec.real;
import static dev.argand.nn.Layers.activation;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.dense;
import static dev.argand.nn.Layers.fcnn;
import static dev.argand.nn.Layers.layer;
import static dev.argand.nn.Layers.pool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PredictorTest {
  /** Vector kernels are slow until they are compiled, so the quick run keeps to scalar ones. */
  private static final RunSettings STRESSED = Fixtures.EFFORT > 1 ? RunSettings.defaults() : EXACT;

  @Test
  void classifiesSamplesAndPositions() {
    Network network = network(real(2), activation("z"));
    Tensor logits = Tensor.real(Shape.of(2, 2), 0, 1, 3, 2.0);
    assertThat(network.predictor(EXACT).classify(logits)).containsExactly("1", "0");
    Predictor named = network.withClasses(List.of("a", "b")).predictor(EXACT);
    assertThat(named.classify(Tensor.real(Shape.of(2), 0, 1.0))).containsExactly("b");
    assertThat(network(real(2, 2), activation("z")).predictor(EXACT).classify(logits))
        .containsExactly("1", "1");
    assertThatThrownBy(() -> network.withClasses(List.of("a")))
        .hasMessage("1 class labels do not fit 2 outputs");
    assertThatThrownBy(() -> named.classify(Tensor.real(Shape.of(2), 0, Double.NaN)))
        .hasMessageContaining("NaN");
    assertThatThrownBy(() -> network(complex(2), dense(2)).predictor(EXACT).classify(logits))
        .hasMessageContaining("modulus");
  }

  @Test
  void takesTheShapesThatTrainingTakes() {
    Predictor predictor = network(real(1, 8), conv(2, 3)).predictor(EXACT);
    Tensor batch = noise(Domain.REAL, 5, 1, 8);
    assertThat(predictor.predict(batch.reshape(Shape.of(5, 8))))
        .isEqualTo(predictor.predict(batch));
    assertThat(predictor.predict(batch.reshape(Shape.of(40, 1))))
        .isEqualTo(predictor.predict(batch.reshape(Shape.of(40))));
    assertThatThrownBy(() -> predictor.predict(batch.reshape(Shape.of(4, 10))))
        .hasMessageContaining("[4, 10]");
  }

  @Test
  void predictsInTheUsersUnits() {
    Predictor predictor =
        network(complex(2), dense(1))
            .withWeights(
                Map.of(
                    "0.weight", Tensor.interleaved(Shape.of(1, 2), 0, 1, 2, 0.0),
                    "0.bias", Tensor.interleaved(Shape.of(1), 1, 0.0)))
            .withScales(new Scales(List.of(2.0, 4.0)), new Scales(List.of(10.0)))
            .predictor(EXACT);
    // 10 (i (2 + 4i) / 2 + 2 · 8 / 4 + 1)
    assertThat(predictor.predict(Tensor.interleaved(Shape.of(2), 2, 4, 8, 0.0)))
        .isEqualTo(Tensor.interleaved(Shape.of(1), 30, 10.0));
    assertThat(predictor.predict(noise(Domain.REAL, 0, 2)).shape()).isEqualTo(Shape.of(0, 1));
  }

  @Test
  void takesAnySizeUnlessAWeightDependsOnIt() {
    Predictor free = network(real(1, 8, 8), conv(2, 3), pool("mean"), dense(3)).predictor(EXACT);
    assertThat(free.predict(noise(Domain.REAL, 4, 1, 13, 2)).shape()).isEqualTo(Shape.of(4, 3));
    Predictor fixed = network(real(1, 8), layer("flatten"), dense(3)).predictor(EXACT);
    assertThatThrownBy(() -> fixed.predict(noise(Domain.REAL, 4, 1, 9)))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining("only inputs of shape [1, 8], not [1, 9]");
    Predictor image = network(real(1, 4, 6), layer("flatten"), dense(3)).predictor(EXACT);
    assertThatThrownBy(() -> image.predict(noise(Domain.REAL, 1, 6, 4)))
        .hasMessageContaining("layer 0 (flatten) fixes it");
    assertThatThrownBy(() -> fixed.predict(noise(Domain.REAL, 4, 2, 8)))
        .hasMessageContaining("[4, 2, 8]");
    assertThatThrownBy(() -> fixed.predict(noise(Domain.COMPLEX, 4, 1, 8)))
        .hasMessageContaining("to-real");
  }

  @Test
  void aSampleLargerThanTheHeapIsRefused() {
    assumeTrue(Runtime.getRuntime().maxMemory() < 32e9, "the heap would hold it");
    Predictor wide = network(complex(1, 40_000), conv(50_000, 1), pool("sum")).predictor(EXACT);
    assertThatThrownBy(() -> wide.predict(noise(Domain.REAL, 40_000)))
        .hasMessageContaining("layer 0 (conv) would take 32000 MB");
  }

  @Test
  void aFlowNetworkInverts() {
    Scales scales = new Scales(List.of(3.0));
    Predictor flows =
        Network.of(Families.eqCode(real(1, 7), 2, fcnn(2, 2, "tanh")), PLUGINS)
            .withScales(scales, Scales.NONE)
            .predictor(EXACT);
    Tensor x = noise(Domain.REAL, 2, 1, 5);
    assertClose(flows.invert(flows.predict(x)), x, 1e-6);
    assertThatThrownBy(() -> network(real(1, 5), conv(1, 3)).predictor(EXACT).invert(x))
        .hasMessage("layer 0 (conv): this layer has no inverse");
  }

  @Test
  void measuresSymmetryErrors() {
    assertThat(Shifts.shift(Tensor.generateReal(Shape.of(2, 3), index -> index), -1, 4).toDoubles())
        .containsExactly(5, 3, 4, 2, 0, 1);
    Tensor x = noise(Domain.COMPLEX, 2, 1, 7, 2);
    Predictor circular = network(complex(1, 4, 4).wrapping(), conv(2, 3)).predictor(EXACT);
    Predictor padded = network(complex(1, 4, 4), conv(2, 3)).predictor(EXACT);
    Predictor pooled =
        network(complex(1, 4, 4).wrapping(), conv(2, 3), pool("sum")).predictor(EXACT);
    assertThat(Shifts.equivarianceError(circular, x, 3, 1)).isLessThan(1e-14);
    assertThat(Shifts.equivarianceError(padded, x, 3, 1)).isGreaterThan(0.1);
    assertThat(Shifts.invarianceError(circular, x, 3, 1)).isGreaterThan(0.1);
    assertThat(Shifts.invarianceError(pooled, x, 3, 1)).isLessThan(1e-14);
    assertThatThrownBy(() -> Shifts.equivarianceError(pooled, x, 3, 1))
        .hasMessageContaining("positions");
  }

  @Test
  void thirtyTwoThreadsGetTheSingleThreadedAnswers() throws Exception {
    Network network = network(complex(1, 16), conv(4, 3), activation("softsign"), conv(1, 3));
    // More shapes than the cache holds, so plans are also evicted and rebuilt under contention.
    List<Tensor> inputs =
        IntStream.range(0, 20)
            .mapToObj(k -> noise(Domain.COMPLEX, 1 + k % 3 * 5, 1, 8 + k))
            .toList();
    Predictor alone = network.predictor(STRESSED.withThreads(1));
    List<Tensor> expected = inputs.stream().map(alone::predict).toList();
    Predictor shared = network.predictor(STRESSED);
    List<Callable<Boolean>> callers = new ArrayList<>();
    for (int thread = 0; thread < 32; thread++) {
      int first = thread / 8;
      callers.add(() ->
          IntStream.range(first, first + 40)
              .map(call -> call / 2 % inputs.size())
              .allMatch(k -> shared.predict(inputs.get(k)).equals(expected.get(k))));
    }
    try (ExecutorService threads = Executors.newFixedThreadPool(32)) {
      for (Future<Boolean> agreed : threads.invokeAll(callers)) {
        assertThat(agreed.get()).isTrue();
      }
    }
  }

  @Test
  void manyNetworksLeaveNothingBehind() {
    useNetworks(200);
    long[] before = footprint();
    int count = 1000 * Fixtures.EFFORT;
    useNetworks(count);
    long[] after = footprint();
    assertThat(after[0] - before[0]).as("threads").isLessThanOrEqualTo(0);
    assertThat(after[1] - before[1]).as("classes").isLessThan(100);
    // One retained network is kilobytes; what may remain is weak entries that await their sweep.
    assertThat((after[2] - before[2]) / count).as("bytes each").isLessThan(600);
  }

  private static void useNetworks(int count) {
    for (int index = 0; index < count; index++) {
      int width = 1 + index % 3;
      Network network = network(real(width), dense(2), activation("tanh"));
      assertThat(network.predictor(STRESSED).predict(noise(Domain.REAL, 1, width)).size())
          .isEqualTo(2);
    }
  }

  private static long[] footprint() {
    ManagementFactory.getMemoryMXBean().gc();
    return new long[] {
      ManagementFactory.getThreadMXBean().getThreadCount(),
      ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
      ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
    };
  }
}
