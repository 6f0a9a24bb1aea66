package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.complex;
import static dev.argand.conformance.plugins.Fixtures.network;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Trace.Mode;
import dev.argand.testkit.Probe;
import dev.argand.testkit.Tensors;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults known from other libraries, in single precision on each backend and in every lane. */
@ParameterizedClass
@MethodSource("backendNames")
class EdgeCasesTest {
  /** Around the 4, 8 and 16 lanes of the vector units. */
  private static final int[] LENGTHS = {3, 4, 5, 7, 8, 9, 15, 16, 17};

  private static final Complex ZERO = complex(0, 0);
  private static final Complex ORDINARY = complex(0.5, 0.25);

  private final Backend backend;

  EdgeCasesTest(String backend) {
    this.backend = Fixtures.REGISTRY.backend(backend);
  }

  static List<String> backendNames() {
    return Fixtures.backends().stream().map(Backend::name).toList();
  }

  @Test
  void squaresNeitherOverflowNorVanish() {
    inEveryLane("modulus", complex(3e20, 4e20), (value, _) -> assertNear(value, complex(5e20, 0)));
    inEveryLane("modulus", complex(-2e-23, 0), (_, slope) -> assertNear(slope, complex(-1, 0)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"modulus", "arg", "modrelu: 0.5", "modrelu: -1", "cardioid", "softsign", "zlogz"})
  void theOriginGivesZeroAndAFiniteGradient(String layer) {
    inEveryLane(
        layer,
        ZERO,
        (value, slope) -> {
          assertNear(value, ZERO);
          assertThat(slope.abs()).isFinite();
        });
  }

  @Test
  void theBranchNotTakenAddsNothing() {
    inEveryLane(
        "zlogz", complex(-2, 0), (value, slope) -> assertThat(value.abs() + slope.abs()).isZero());
  }

  @Test
  void modReluAddsItsBias() {
    inEveryLane("modrelu: -1", complex(3, 4), (value, _) -> assertNear(value, complex(2.4, 3.2)));
    inEveryLane("modrelu: -1", complex(0.3, 0.4), (value, _) -> assertNear(value, ZERO));
  }

  @Test
  void tanhSaturates() {
    for (Complex far : List.of(complex(500, 0), complex(-500, 1))) {
      inEveryLane(
          "tanh",
          far,
          (value, slope) -> {
            assertNear(value, complex(Math.signum(far.re()), 0));
            assertThat(slope.abs()).isLessThan(1e-30);
          });
    }
  }

  @Test
  void theSignOfZeroChoosesTheSideOfACut() {
    inEveryLane(
        "activation: sqrt(z)", complex(-4, -0.0), (value, _) -> assertNear(value, complex(0, -2)));
    inEveryLane(
        "activation: log(z)",
        complex(-1, -0.0),
        (value, _) -> assertNear(value, complex(0, -Math.PI)));
  }

  @Test
  void theGradientIsNotConjugated() {
    inEveryLane(
        "activation: abs(z)^2", complex(1, 2), (_, slope) -> assertNear(slope, complex(2, 4)));
  }

  @Test
  void maxModulusKeepsThePartsTogetherAndOnlyTheWinnerLearns() {
    for (int length : LENGTHS) {
      Probe.Result result =
          rotations("pool: max-modulus", length, complex(0, -4), complex(3, 0), complex(1, 2));
      for (int sample = 0; sample < length; sample++) {
        assertNear(result.output().get(sample), complex(0, -4));
        for (int at = 0; at < length; at++) {
          assertNear(
              result.inputGradient().get(sample * length + at), complex(at == sample ? 1 : 0, 0));
        }
      }
    }
  }

  @Test
  void tiesInModulusAreNotBrokenByPosition() {
    for (int length : LENGTHS) {
      Tensor pooled = rotations("pool: max-modulus", length, complex(0, 1), complex(1, 0)).output();
      IntStream.range(0, length).forEach(sample -> assertNear(pooled.get(sample), complex(1, 0)));
    }
  }

  @Test
  void anEvenKernelPutsItsExtraTapAfter() {
    assertCircular(new double[] {1, 2, 3, 4}, new double[] {1, 10}, 21, 32, 43, 14);
  }

  @Test
  void aLongKernelWrapsManyTimes() {
    assertCircular(new double[] {1, 2, 3}, new double[] {1, 1, 1, 1, 1, 1, 1, 1, 1}, 18, 18, 18);
  }

  @Test
  void polyphaseSamplingCommutesWithEveryShift() {
    for (double[] signal :
        new double[][] {
          {1, 5, 2, 6}, {3, 5, 4, 0}, {1, 1, 2, 3, 3, 2}, {7, 7, 7, 7}, {1, 2, 3, 1, 2, 3}
        }) {
      for (int copies : new int[] {1, 3}) {
        int length = copies * signal.length;
        Network network = network("real [1, " + length + "]", "polyphase: {layers: []}");
        Tensor shifts =
            Tensor.generateReal(
                Shape.of(length, 1, length),
                index -> signal[Math.floorMod(index % length - index / length, signal.length)]);
        Tensor output = predict(network, shifts);
        assertThat(Tensors.dot(output, output)).isPositive();
        Tensors.assertClose(
            Tensor.generateReal(
                output.shape(),
                index -> output.re(Math.floorMod(index % length - index / length, length))),
            output,
            1e-6,
            shifts.toString());
      }
    }
  }

  /**
   * The signal is repeated to lengths on both sides of each lane count, which repeats the result.
   */
  private void assertCircular(double[] signal, double[] taps, double... expected) {
    for (int copies = 1; copies <= 6; copies++) {
      Shape shape = Shape.of(1, 1, copies * signal.length);
      Network network =
          network(
                  "periodic real " + shape.from(1),
                  "conv: {channels: 1, bias: false, kernel: " + taps.length + "}")
              .withWeights(Map.of("0.weight", Tensor.real(Shape.of(1, 1, taps.length), taps)));
      Tensors.assertClose(
          Tensor.generateReal(shape, index -> expected[index % signal.length]),
          predict(network, Tensor.generateReal(shape, index -> signal[index % signal.length])),
          1e-6,
          "the convolution");
    }
  }

  private Tensor predict(Network network, Tensor batch) {
    return network.predictor(RunSettings.defaults().withBackend(backend.name())).predict(batch);
  }

  /** Checks the value and the gradient of its real part, wherever the input stands. */
  private void inEveryLane(String layer, Complex input, BiConsumer<Complex, Complex> check) {
    for (int length : LENGTHS) {
      Probe.Result result = rotations(layer, length, input);
      for (int index = 0; index < length * length; index += length + 1) {
        check.accept(result.output().get(index), result.inputGradient().get(index));
      }
    }
  }

  /** Runs a batch whose sample k has the values from position k on, among ordinary ones. */
  private Probe.Result rotations(String layer, int length, Complex... values) {
    Tensor batch =
        Tensor.generateComplex(
            Shape.of(length, 1, length),
            index -> {
              int offset = Math.floorMod(index % length - index / length, length);
              return offset < values.length ? values[offset] : ORDINARY;
            });
    Network network = network("complex [1, " + length + "]", layer);
    return new Probe(network, Mode.PREDICTION, backend, Precision.SINGLE).run(batch);
  }

  private static void assertNear(Complex actual, Complex expected) {
    assertThat(actual.minus(expected).abs())
        .as("%s for %s", actual, expected)
        .isFinite()
        .isLessThanOrEqualTo(1e-6 * expected.abs());
  }
}
