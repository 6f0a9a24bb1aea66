package dev.argand.conformance.export;

import static org.assertj.core.api.Assertions.assertThat;

import ai.onnxruntime.OrtException;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random chains of layers that change the length: at no length is an export wrong. */
class RandomChainIT {
  /** Each # becomes a number from 1 to 4, and each % one from 2 to 3. */
  private static final List<String> LAYERS =
      List.of(
          "conv: {channels: #, kernel: #, stride: #, dilation: #}",
          "conv: {channels: #, kernel: #, stride: %, padding: circular, dilation: #}",
          "conv: {channels: #, kernel: %, padding: none}",
          "conv-transpose: {channels: #, kernel: #, stride: %}",
          "pool: {operator: mean, window: %, stride: #}",
          "pool: {operator: max-modulus, window: %}",
          "upsample: {factor: %, mode: linear}",
          "upsample: {factor: %, mode: zeros}",
          "residual: [pool: {operator: mean, window: 2}, upsample: {factor: 2}]",
          "crop: {margin: #}",
          "spectral-pool: {factor: %}",
          "fft: {centered: true, orthonormal: true}",
          "spectral-conv: {channels: #, modes: %}",
          "coordinates",
          "gru: #",
          "split-tanh");

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("argand.seeds", 40));
  }

  private static String model(Random random) {
    List<String> layers = new ArrayList<>();
    while (layers.size() < 3) {
      String layer = LAYERS.get(random.nextInt(LAYERS.size()));
      while (layer.matches(".*[#%].*")) {
        layer =
            layer
                .replaceFirst("#", "" + random.nextInt(1, 5))
                .replaceFirst("%", "" + random.nextInt(2, 4));
      }
      layers.add(layer);
    }
    return "{input: {shape: [2, 192], type: %s}, layers: %s}"
        .formatted(random.nextBoolean() ? "real" : "complex", layers);
  }

  private static Network network(Random random) {
    while (true) {
      try {
        return Network.of(ModelFiles.parse(model(random)));
      } catch (ArgandException misfit) {
        assertThat(misfit).hasMessageContaining("(residual)");
      }
    }
  }

  /** These layers change their ways at lengths that lie between those that the exporter tries. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pool: {operator: {top-k: {k: 70}}}",
        "spectral-pool: {size: 41}, coordinates: {endpoint: true}",
        "spectral-conv: {channels: 1, modes: 16}",
        "spectral-conv: {channels: 1, modes: 40}",
        "stft: {size: 16, hop: 4}, istft: {size: 16, hop: 4, length: 100}",
        "conv: {channels: 1, kernel: 3, dilation: 50, padding: circular}, pool: {operator: mean, window: 45, stride: 7, padding: circular}",
        "parallel: {join: sum, branches: [[conv: {channels: 1, kernel: 3, stride: 32}], [pool: {operator: max, window: 32}]]}"
      })
  void everyLengthAroundAThresholdIsRightOrRefused(String layers) throws OrtException {
    String model = "{input: {shape: [1, 256], type: real}, layers: [" + layers + "]}";
    assertRightOrRefused(
        Network.of(ModelFiles.parse(model)), IntStream.rangeClosed(1, 130).boxed().toList());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachLengthIsRightOrRefused(int seed) throws OrtException {
    assertRightOrRefused(
        network(new Random(seed * 0x9E3779B97F4A7C15L)),
        List.of(1, 2, 3, 5, 8, 13, 24, 37, 60, 101, 333));
  }

  private static void assertRightOrRefused(Network network, List<Integer> lengths)
      throws OrtException {
    try (Exported exported = new Exported(network, Precision.SINGLE)) {
      assertThat(exported.file.whyFixed()).isEmpty();
      exported.assertAgrees(exported.inputs(1, size -> size));
      for (int length : lengths) {
        Map<String, Tensor> inputs = exported.inputs(2, _ -> length);
        try {
          assertThat(exported.run(inputs)).isNotEmpty();
        } catch (OrtException refusal) {
          assertThat(refusal).hasMessageContaining("length must be");
          continue;
        }
        exported.assertAgrees(inputs);
      }
    }
  }
}
