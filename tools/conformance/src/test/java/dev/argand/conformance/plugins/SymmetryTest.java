package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.ROUNDING;
import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predictor;
import static dev.argand.conformance.plugins.Fixtures.randomBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Shifts;
import dev.argand.store.ModelFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random networks keep their symmetry to rounding, and zero padding and strides break it. */
class SymmetryTest {
  private static final int CHANNELS = 2;

  /** Draws layers that keep the shape of their input. */
  private record Architect(SplittableRandom random, boolean complex) {
    String pick(String... choices) {
      return choices[random.nextInt(choices.length)];
    }

    String input(int rank, int multiple) {
      List<Integer> sizes = new ArrayList<>(List.of(CHANNELS));
      int[] odd = rank == 1 ? new int[] {1, 2, 3, 7, 9, 13} : new int[] {1, 2, 3, 5};
      random.ints(rank, 0, odd.length).forEach(index -> sizes.add(multiple * odd[index]));
      return "periodic " + (complex ? "complex " : "real ") + sizes;
    }

    String activation() {
      return complex
          ? pick("modrelu", "cardioid", "split-tanh", "zlogz")
          : pick("leaky-relu", "tanh", "gelu");
    }

    String conv(String name) {
      return "%s: {channels: %s, kernel: %s, dilation: %s, groups: %s, anchor: %s}"
          .formatted(
              name,
              CHANNELS,
              pick("1", "2", "3", "4"),
              pick("1", "2"),
              pick("1", "2"),
              pick("center", "first", "last"));
    }

    String layers(int depth) {
      return depth == 0 ? conv("conv") + ", " + activation() : layer(depth - 1) + ", " + layers(0);
    }

    String layer(int depth) {
      return switch (random.nextInt(7)) {
        case 0 -> "residual: [%s]".formatted(layers(depth));
        case 1 -> "repeat: {times: 2, layers: [%s]}".formatted(layers(depth));
        case 2 ->
            "flow: {steps: 1, method: %s, layers: [%s]}".formatted(pick("rk4", "euler"), layers(0));
        case 3 ->
            "parallel: {join: %s, branches: [[%s], [%s]]}"
                .formatted(pick("sum", "product"), layers(depth), activation());
        case 4 ->
            "parallel: {join: sum, branches: [[], [fcnn: {channels: 2, kernel: 3, activation: %s}]]}"
                .formatted(activation());
        case 5 ->
            "pool: {operator: %s, window: 2, stride: 1, padding: circular}"
                .formatted(pick("mean", "max-modulus"));
        default -> conv("conv-transpose");
      };
    }

    int[] shift(int rank) {
      return random.ints(rank, -20, 20).toArray();
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 18);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomNetworksAreEquivariantAndInvariantOncePooled(int seed) {
    Architect architect = new Architect(new SplittableRandom(seed), seed % 2 == 0);
    int rank = 1 + seed % 3;
    check(architect, architect.input(rank, 1), architect.layers(2), rank);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void soAreRandomPolyphaseNetworks(int seed) {
    Architect architect = new Architect(new SplittableRandom(-seed), seed % 2 == 0);
    int rank = seed % 6 == 5 ? 3 : 1 + seed / 2 % 2;
    int stride = rank == 3 ? 2 : 2 + seed % 3;
    boolean nested = rank == 1;
    String inner = architect.layers(rank == 3 ? 0 : 1);
    String layers =
        "%s, polyphase: {stride: %s, layers: [%s]}"
            .formatted(
                architect.layers(0),
                stride,
                nested ? inner + ", polyphase: [" + inner + "]" : inner);
    check(architect, architect.input(rank, nested ? 2 * stride : stride), layers, rank);
  }

  private static void check(Architect architect, String input, String layers, int rank) {
    Network network = network(input, layers);
    Tensor batch = randomBatch(network, 1);
    assertThat(network.symmetry()).as(layers).isEqualTo(Symmetry.EQUIVARIANT);
    assertThat(Shifts.equivarianceError(predictor(network), batch, architect.shift(rank)))
        .as(layers)
        .isLessThan(ROUNDING);
    String up = architect.pick("", ", upsample");
    String pooling = architect.pick("sum", "mean", "max-modulus", "l2-norm", "softmax-modulus");
    Network pooled = network(input, layers + up + ", pool: " + pooling + ", dense: 2");
    assertThat(pooled.symmetry()).as(layers).isEqualTo(Symmetry.INVARIANT);
    assertThat(Shifts.invarianceError(predictor(pooled), batch, architect.shift(rank)))
        .as(layers)
        .isLessThan(ROUNDING);
  }

  @Test
  void aPolyphaseClassifierIsInvariant() {
    String stage = "conv: {channels: 3, kernel: 3}, modrelu, polyphase-down, ";
    Network network = network("periodic complex [1, 8, 12]", stage + stage + "pool: mean");
    assertThat(network.symmetry()).isEqualTo(Symmetry.INVARIANT);
    assertThat(Shifts.invarianceError(predictor(network), randomBatch(network, 4), 3, -1))
        .isLessThan(ROUNDING);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "conv: {channels: 1, kernel: 3, padding: zeros}",
        "conv: {channels: 1, kernel: 3, stride: 2}, upsample",
        "pool: {operator: max, window: 2}, upsample",
        "polyphase: [conv: {channels: 1, kernel: 3, padding: zeros}]"
      })
  void zeroPaddingAndPlainStridesBreakBoth(String layers) {
    Network network = network("periodic real [1, 12]", layers);
    Network pooled = network("periodic real [1, 12]", layers + ", pool: l2-norm");
    Tensor batch = randomBatch(network, 4);
    assertThat(List.of(network.symmetry(), pooled.symmetry())).containsOnly(Symmetry.NONE);
    assertThat(Shifts.equivarianceError(predictor(network), batch, 3)).isGreaterThan(0.01);
    assertThat(Shifts.invarianceError(predictor(pooled), batch, 3)).isGreaterThan(0.001);
  }

  /** All 256 patterns of 0 and 1, which tie in every way that there is. */
  @ParameterizedTest
  @ValueSource(strings = {"[1, 8]", "[1, 2, 4]", "[1, 2, 2, 2]", "[2, 4]"})
  void polyphaseIsEquivariantOnEveryBinaryPattern(String shape) {
    Network network =
        network("periodic real " + shape, "polyphase: [conv: {channels: 2, kernel: 2}, tanh]");
    Shape batch = network.model().input().shape().prepend(256);
    Tensor patterns = Tensor.generateReal(batch, index -> ((index / 8) >> (index % 8)) & 1);
    Predictor predictor = predictor(network);
    for (int axis = 0; axis < batch.rank() - 2; axis++) {
      int[] by = new int[batch.rank() - 2];
      by[axis] = 1;
      assertThat(Shifts.equivarianceError(predictor, patterns, by)).isLessThan(ROUNDING);
    }
  }

  /**
   * Both phases of these have the same norm, the same largest value, or nearly the same entries.
   */
  @Test
  void polyphaseChoosesOnePhaseOfHardSignalsInSinglePrecision() {
    int length = 1024;
    List<IntToDoubleFunction> signals =
        List.of(
            n -> Math.cos(2 * Math.PI * (n + 0.5) / length),
            n -> 1000 + Math.sin(2 * Math.PI * n / length),
            n -> n == 0 || n == 401 ? 1 : 0,
            n -> Math.sin(0.7 * (n >> 1) * (n >> 1)),
            n -> Math.signum(Math.sin(n * n + 1.0)));
    Tensor batch =
        Tensor.generateReal(
            Shape.of(signals.size(), 1, length),
            index -> (float) signals.get(index / length).applyAsDouble(index % length));
    Network network = network("real [1, " + length + "]", "polyphase: []");
    for (Backend backend : Fixtures.backends()) {
      Predictor predictor = network.predictor(RunSettings.defaults().withBackend(backend.name()));
      assertThat(Shifts.equivarianceError(predictor, batch, 333)).isZero();
      Tensor output = predictor.predict(batch);
      for (int index = 0; index < batch.size(); index += 2) {
        assertThat(output.re(index) + output.re(index + 1))
            .isIn(batch.re(index), batch.re(index + 1));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "cnn, INVARIANT",
    "rescnn, INVARIANT",
    "code, INVARIANT",
    "eqcnn, EQUIVARIANT",
    "eqrescnn, EQUIVARIANT",
    "eqcode, EQUIVARIANT",
    "unet, EQUIVARIANT"
  })
  void theExamplesHaveTheirSymmetry(String name, Symmetry symmetry) {
    Network network =
        network(ModelFiles.read(Fixtures.ROOT.resolve("tools/examples/" + name + ".yaml")));
    assertThat(network.symmetry()).isEqualTo(symmetry);
    int[] by = name.equals("unet") ? new int[] {3, 1} : new int[] {3};
    Tensor batch = randomBatch(network, 1);
    assertThat(
            symmetry == Symmetry.INVARIANT
                ? Shifts.invarianceError(predictor(network), batch, by)
                : Shifts.equivarianceError(predictor(network), batch, by))
        .isLessThan(ROUNDING);
  }
}
