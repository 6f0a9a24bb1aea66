package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.EXACT;

import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Models whose strips, or whose unused imaginary parts, are awkward, against the plain backend. */
class SmallCacheTest {
  @AfterEach
  void restoreTheCache() {
    System.clearProperty("argand.cache");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one plane of a product is unused | 1x8x32x32 | 1 | 1 | conv: {channels: 8, kernel: 1}, split-relu, conv: {channels: 8, kernel: 1, bias: false}, real
          branches share what strips read | 1x3x32x32 | 2 | 256 | conv: {channels: 16, kernel: 1}, split-tanh, parallel: {join: product, branches: [[conv: {channels: 16, kernel: 1}, split-tanh], [conv: {channels: 16, kernel: 3}]]}
          a complex gradient is real | 16x16x6x6 | 2 | 512 | conv: {channels: 16, kernel: 3}, batch-norm, real-relu, conv: {channels: 10, kernel: 1}, real
          Winograd takes tiles of five | 2x16x14x4 | 1 | 512 | conv: {channels: 16, kernel: 3}
          nothing moves along an axis | 16x8x64 | 2 | 2 | conv: {channels: 8, kernel: 5}, upsample: 2, pool: mean, dense: 3
          """)
  void valuesAndGradientsAgree(
      String what, String shape, int threads, int cacheKib, String layers) {
    int[] sizes = Pattern.compile("x").splitAsStream(shape).mapToInt(Integer::parseInt).toArray();
    Tensor x = Harness.random(Domain.COMPLEX, sizes);
    Network network = Harness.network(x, layers);
    var output = network.trace().output();
    Tensor target = Harness.random(output.domain(), output.shape().prepend(sizes[0]).toArray());
    Harness.Pass expected = Harness.train(network, EXACT, x, target, 0);

    System.setProperty("argand.cache", Integer.toString(cacheKib));
    Harness.Pass found =
        Harness.train(network, EXACT.withBackend("vector").withThreads(threads), x, target, 0);

    Harness.assertClose(what, found.output(), expected.output(), 1e-10);
    expected
        .gradients()
        .forEach((key, gradient) ->
            Harness.assertClose(key, found.gradients().get(key), gradient, 1e-10));
  }
}
