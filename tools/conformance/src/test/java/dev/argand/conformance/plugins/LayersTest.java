package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.REGISTRY;
import static dev.argand.conformance.plugins.Fixtures.model;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.testkit.LayerContract;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every built-in layer through its contract. */
class LayersTest {
  /** An input, then the layer under test. */
  private static final List<Model> EXAMPLES =
      """
      complex [5] | dense: 3
      real [2, 9] | conv: {channels: 4, kernel: 3, dilation: 2, groups: 2, anchor: last}
      periodic complex [2, 4, 5] | conv: {channels: 3, kernel: [2, 3]}
      complex [1, 4, 3, 5] | conv: {channels: 2, kernel: 2, stride: [2, 1, 3], padding: [circular, none, zeros]}
      periodic complex [2, 5] | conv-transpose: {channels: 3, kernel: 4, stride: 2}
      real [2, 6, 5] | conv-transpose: {channels: 2, kernel: 3, stride: [3, 1], groups: 2, padding: [none, zeros]}
      real [1, 7] | fcnn: {channels: 2, kernel: 2}
      complex [3] | sequence: [dense: 2, softsign]
      complex [2] | repeat: {times: 2, layers: [dense: 2]}
      complex [1, 7] | residual: {scale: 0.5, layers: [fcnn: {channels: 2, kernel: 3, activation: modrelu}]}
      real [1, 11] | flow: {steps: 2, learn-time: true, layers: [fcnn: {channels: 2, kernel: 2, activation: tanh}]}
      complex [2] | flow: {time: -0.5, steps: 3, method: euler, layers: [dense: 2]}
      complex [2, 7] | parallel: {join: product, branches: [[], [modulus, conv: {channels: 1, kernel: 3}]]}
      complex [2, 3] | parallel: {join: concat, branches: [[real], [], [softsign]]}
      real [2, 3] | parallel: {join: sum, branches: [[], [tanh], [sin]]}
      complex [2, 3, 4] | pool: mean
      real [2, 7, 6] | pool: {operator: max, window: [3, 2]}
      complex [1, 7] | pool: {operator: max-modulus, window: 2, stride: 1, padding: circular}
      complex [2, 3] | flatten
      complex [2, 3] | {modulus: {}, as: size}, {conv: {channels: 2, kernel: 1}, from: x}, compute: z * tanh(size)
      complex [2, 3] | {modulus: {}, as: size}, concat: [x, size]
      real [2, 3] | {conv: {channels: 2, kernel: 2}, as: mix}, tanh, reuse: mix
      complex [2, 3] | modulus
      complex [2, 3] | real
      complex [2, 3] | imag
      complex [2, 3] | arg
      complex [2, 3] | to-real
      real [4, 3] | to-complex
      real [4, 3] | softmax
      complex [2, 5] | conv: {channels: 2, kernel: 2}, quantize: 8
      periodic real [2, 5] | quantize: {bits: 4, fraction-bits: 3}
      complex [2, 3, 4] | upsample: [2, 3]
      periodic real [1, 6] | upsample: {factor: 3, mode: linear}
      real [1, 5] | upsample: {mode: zeros}
      periodic complex [2, 4, 6] | polyphase: {stride: [2, 3], layers: [conv: {channels: 3, kernel: 2}]}
      real [2, 8] | polyphase-down
      complex [2, 5] | batch-norm
      real [3] | batch-norm
      complex [4, 3] | layer-norm
      complex [4, 2, 3] | group-norm: {groups: 2, method: modulus}
      complex [3, 2] | rms-norm
      complex [2, 5] | dropout: 0.3
      real [5, 2] | channel-dropout
      complex [3, 2] | select: {channels: [2, 0, 2]}
      complex [4, 3] | channel-sum: 2
      real [1, 6, 5] | crop: {margin: 1}
      complex [1, 3, 4] | fft: {centered: true}
      real [2, 7] | ifft
      periodic real [2, 8] | spectral-conv: {channels: 2, modes: 3}
      periodic complex [1, 4, 5] | spectral-conv: {channels: 2, modes: 2}
      periodic complex [1, 9] | spectral-pool: 2
      real [2, 13] | stft: {size: 6, hop: 2}
      complex [1, 12] | stft: {size: 5, hop: 3, frequency: axis, padding: circular}
      real [1, 9] | stft: {size: 4, center: false}
      complex [6, 7] | istft: {size: 4, hop: 2}
      complex [1, 5, 4] | istft: {size: 5, hop: 2, type: complex, window: hamming, center: false}
      real [1, 24] | stft: {size: 4, hop: 2, frequency: axis}, conv: {channels: 1, kernel: 3}, istft: {size: 4, hop: 2}
      complex [2, 6] | reshape: [3, -1, 2]
      real [2, 3, 4] | transpose
      complex [1, 5, 6] | pad: {before: [2, 1], after: [1, 3], mode: [reflect, replicate]}
      real [1, 5, 4] | pad: {margin: 2, mode: [circular, zeros]}
      complex [1, 3, 2] | coordinates
      real [2, 5] | activation: 'min(floor(2 * abs(z)), 3)', embedding: {entries: 4, channels: 3, type: complex}
      complex [4, 2, 3] | attention: {heads: 2}
      real [2, 5] | attention: {causal: true}
      complex [2, 4] | transformer: {heads: 1, hidden: 3, dropout: 0.1, method: modulus}
      complex [2, 4] | gru: 2
      complex [2, 4] | lru: 3
      real [2, 4] | lru: {units: 2, min-radius: 0.5, max-phase: 1}
      real [2, 3] | rollout: {steps: 18, layers: [conv: {channels: 2, kernel: 2}, tanh]}
      real [1, 3] | lstm: {units: 2, bidirectional: true, output: last}
      """
          .lines()
          .map(line -> line.split(" \\| ", 2))
          .map(parts -> model(parts[0], parts[1]))
          .toList();

  private static String subject(Model example) {
    return example.layers().getLast().name();
  }

  @TestFactory
  Stream<DynamicNode> keepTheContract() {
    return EXAMPLES.stream()
        .map(example ->
            dynamicContainer(
                example.layers().toString(),
                new LayerContract(subject(example), List.of(example)) {
                  @Override
                  protected Registry registry() {
                    return REGISTRY;
                  }
                }.checks()));
  }

  @Test
  void noneIsLeftOut() {
    assertThat(EXAMPLES.stream().map(LayersTest::subject))
        .containsAll(Fixtures.names(Registry.Kind.LAYER));
  }
}
