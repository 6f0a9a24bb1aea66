package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.ROUNDING;
import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predictor;
import static dev.argand.conformance.plugins.Fixtures.randomBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.testkit.Tensors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Convolutions and their transposes, for every padding, anchor and stride. */
class ConvolutionTest {
  private static final int IN = 4;
  private static final int OUT = 6;

  record Geometry(String padding, String anchor, int stride, int kernel, int dilation, int groups) {
    int reach() {
      return (kernel - 1) * dilation;
    }

    Network layer(String name, int inputs, int channels, int size) {
      return network(
          "complex [%s, %s]".formatted(inputs, size),
          "%s: {channels: %s, kernel: %s, stride: %s, dilation: %s, groups: %s, padding: %s, anchor: %s, bias: false}"
              .formatted(name, channels, kernel, stride, dilation, groups, padding, anchor));
    }
  }

  static List<Geometry> geometries() {
    SplittableRandom random = new SplittableRandom(1);
    List<Geometry> all = new ArrayList<>();
    for (String padding : List.of("circular", "zeros", "none")) {
      for (String anchor : List.of("center", "first", "last")) {
        for (int stride = 1; stride <= 3; stride++) {
          all.add(
              new Geometry(
                  padding,
                  anchor,
                  stride,
                  random.nextInt(2, 6),
                  random.nextInt(1, 4),
                  random.nextInt(1, 3)));
        }
      }
    }
    return all;
  }

  @ParameterizedTest
  @MethodSource("geometries")
  void isTheSumOverItsTaps(Geometry g) {
    boolean padded = !g.padding.equals("none");
    int size = padded ? 7 : 7 + g.reach();
    int before = Map.of("center", g.reach() / 2, "first", 0, "last", g.reach()).get(g.anchor);
    int outputs = Math.ceilDiv(7, g.stride);
    int width = IN / g.groups;
    Network network = g.layer("conv", IN, OUT, size);
    Tensor x = randomBatch(network, 1);
    Tensor weight = network.weights().get("0.weight");
    Tensor expected =
        Tensor.generateComplex(
            Shape.of(1, OUT, outputs),
            index -> {
              int out = index / outputs;
              Complex sum = new Complex(0, 0);
              for (int entry = 0; entry < width * g.kernel; entry++) {
                int channel = out / (OUT / g.groups) * width + entry / g.kernel;
                int at =
                    index % outputs * g.stride
                        + entry % g.kernel * g.dilation
                        - (padded ? before : 0);
                if (g.padding.equals("circular") || (at >= 0 && at < size)) {
                  Complex value = x.get(channel * size + Math.floorMod(at, size));
                  sum = sum.plus(weight.get(out * width * g.kernel + entry).times(value));
                }
              }
              return sum;
            });
    Tensors.assertClose(expected, predictor(network).predict(x), ROUNDING, "the output");
  }

  @ParameterizedTest
  @MethodSource("geometries")
  void theTransposeWithConjugatedWeightsIsTheAdjoint(Geometry g) {
    Network transpose = g.layer("conv-transpose", OUT, IN, 3 + g.kernel);
    Network conv = g.layer("conv", IN, OUT, transpose.trace().output().shape().get(1));
    Tensor weight = conv.weights().get("0.weight");
    Tensor conjugate = Tensor.generateComplex(weight.shape(), index -> weight.get(index).conj());
    Network adjoint = transpose.withWeights(Map.of("0.weight", conjugate));
    Tensor x = randomBatch(conv, 2);
    Tensor y = randomBatch(adjoint, 2);
    double expected = Tensors.dot(predictor(conv).predict(x), y);
    for (Backend backend : Fixtures.backends()) {
      RunSettings settings = RunSettings.defaults().withBackend(backend.name());
      assertThat(Tensors.dot(x, adjoint.predictor(settings).predict(y)))
          .isCloseTo(expected, within(1e-4));
    }
  }

  @Test
  void heCountsTheTapsThatReachAnOutput() {
    for (String layer :
        List.of(
            "conv: {channels: 400, kernel: 5, init: he}",
            "conv-transpose: {channels: 200, kernel: 10, stride: 2, init: he}")) {
      Map<String, Tensor> weights = network("complex [10, 4]", layer).weights();
      Tensor weight = weights.get("0.weight");
      assertThat(Tensors.dot(weight, weight) / weight.size()).isCloseTo(0.04, within(0.002));
      assertThat(weights.get("0.bias").toDoubles()).containsOnly(0);
    }
  }

  @Test
  void nearIdentityStartsNearTheIdentityForEveryAnchor() {
    for (String anchor : List.of("center", "first", "last")) {
      Network network =
          network(
              Fixtures.model(
                      "complex [2, 6, 6]",
                      "conv: {channels: 2, kernel: [3, 4], anchor: " + anchor + "}")
                  .withTrain("init", "near-identity"));
      Tensor x = randomBatch(network, 1);
      Tensors.assertClose(x, predictor(network).predict(x), 0.2, anchor);
    }
  }
}
