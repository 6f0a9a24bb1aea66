package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.EXACT;
import static dev.argand.conformance.standardlayers.Harness.assertClose;
import static dev.argand.conformance.standardlayers.Harness.predict;
import static dev.argand.conformance.standardlayers.Harness.random;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class FourierTest {
  /** One matrix, two stages and three, a small prime, a large one, and a multiple of it. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 32, 33, 37, 64, 74, 105, 163, 326, 512, 1089})
  void everyLengthMatchesTheDefiningSum(int length) {
    Tensor x = random(Domain.COMPLEX, 1, 1, length);
    assertClose("fft", predict("fft", x), sums(x, -1, 0, 1), 1e-9);
    assertClose(
        "centred ifft",
        predict("ifft: {centered: true}", x),
        sums(x, 1, length / 2, 1.0 / length),
        1e-12);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 6, 8, 20, 37, 148})
  void anAxisInFrontOfLongRowsMatchesToo(int length) {
    Tensor x = random(Domain.COMPLEX, 1, 1, length, 16);
    Tensor found = predict("ifft: {centered: true, along: [true, false]}", x);
    assertClose(
        "column", found.slice(3, 5, 6), sums(x.slice(3, 5, 6), 1, length / 2, 1.0 / length), 1e-12);
  }

  private static Tensor sums(Tensor x, int sign, int origin, double scale) {
    int length = x.size();
    return Tensor.generateComplex(
        x.shape(),
        k -> {
          Complex sum = new Complex(0, 0);
          for (int n = 0; n < length; n++) {
            double angle = sign * 2 * Math.PI * ((k - origin) * (n - origin) % length) / length;
            sum = sum.plus(x.get(n).times(new Complex(Math.cos(angle), Math.sin(angle))));
          }
          return sum.times(scale);
        });
  }

  @Test
  void anOrthonormalTransformKeepsTheNormSoTheGradientIsTheInput() {
    Tensor x = random(Domain.COMPLEX, 1, 1, 167, 3);
    Network network = Harness.network(x, "fft: {centered: true, orthonormal: true}");
    Harness.Pass pass = Harness.train(network, EXACT, x, Tensor.generateReal(x.shape(), _ -> 0), 0);
    Tensor expected = Tensor.generateComplex(x.shape(), at -> x.get(at).times(2.0 / x.size()));
    assertClose("gradient", pass.gradients().get("x"), expected, 1e-14);
    assertClose("inverse", network.predictor(EXACT).invert(pass.output()), x, 1e-12);
  }

  /** Short axes take one matrix, and long ones two transforms. */
  @ParameterizedTest
  @CsvSource({"16, 6", "15, 7", "1200, 300", "1200, 301"})
  void spectralPoolingResamplesTheWavesThatFitAndDropsTheRest(int length, int size) {
    int highest = size / 2;
    Tensor fine = waves(length, highest, 1);
    Tensor coarse = waves(size, highest, 0);
    assertClose("complex", predict("spectral-pool: {size: " + size + "}", fine), coarse, 1e-10);
    assertClose(
        "real",
        predict("spectral-pool: {size: " + size + "}", fine.realPart()),
        coarse.realPart(),
        1e-10);
  }

  private static Tensor waves(int length, int highest, double tooFast) {
    return Tensor.generateComplex(
        Shape.of(1, 1, length),
        at -> {
          double angle = 2 * Math.PI * at / length;
          return new Complex(
              3 + Math.cos(highest * angle + 1) + tooFast * Math.sin((highest + 1) * angle),
              Math.sin(2 * angle));
        });
  }

  @Test
  void aSpectralConvolutionGivesTheSameFunctionOnAFinerGrid() {
    Tensor coarse = waves(12, 3, 0);
    Predictor predictor =
        Harness.network(coarse, "spectral-conv: {channels: 1, modes: 5}").predictor(EXACT);
    Tensor fine = predictor.predict(waves(36, 3, 0));
    Tensor sampled = Tensor.generateComplex(coarse.shape(), at -> fine.get(3 * at));
    assertClose("samples", sampled, predictor.predict(coarse), 1e-12);
  }
}
