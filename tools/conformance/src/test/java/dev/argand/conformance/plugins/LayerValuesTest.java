package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.ROUNDING;
import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predict;
import static dev.argand.conformance.plugins.Fixtures.predictor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the layers give, on values that are worked out by hand, and what they refuse. */
class LayerValuesTest {
  /** Complex values are written as I Q I Q. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          complex [2]         | to-real                        | 1 2 3 4   | 1 3 2 4
          real [4]            | to-complex                     | 1 2 3 4   | 1 3 2 4
          complex [2]         | modulus                        | 3 4 0 -2  | 5 2
          complex [2]         | imag                           | 3 4 0 -2  | 4 -2
          complex [2]         | arg                            | 1 0 -1 0  | 0 3.141592653589793
          real [2, 2]         | flatten                        | 1 2 3 4   | 1 2 3 4
          real [2, 2]         | softmax                        | 900 0 900 -900 | 0.5 1 0.5 0
          real [2]            | residual: {scale: 3, layers: [relu]}                  | -1 2 | -1 8
          real [2]            | parallel: {join: sum, branches: [[], [], [relu]]}     | -1 2 | -2 6
          real [2]            | parallel: {join: product, branches: [[], [relu]]}     | -1 3 | 0 9
          complex [1]         | parallel: {join: concat, branches: [[modulus], []]}   | 3 4  | 5 0 3 4
          real [1]            | flow: {method: euler, time: 2, steps: 2, layers: []}  | 3    | 12
          real [1, 5]         | pool: {operator: sum, window: 2}                      | 1 2 3 4 5 | 3 7
          real [1, 4]         | pool: {operator: min, window: 3, stride: 1}           | 1 5 3 4   | 1 3
          real [1, 3]         | pool: {operator: sum, window: 2, stride: 1, padding: circular} | 1 2 4 | 3 6 5
          real [1, 2]         | pool: logsumexp                | 1000 -Infinity | 1000
          real [1, 3]         | pool: max-modulus              | 2 -3 3    | 3
          complex [1, 2]      | pool: max-modulus              | 3 -4 3 4  | 3 4
          complex [1, 2]      | pool: l2-norm                  | 0 3e200 4e200 0 | 5e200
          real [1, 2]         | pool: {operator: {softmax-modulus: 0}} | 1 -4 | -1.5
          real [1, 2]         | upsample: 3                    | 1 2       | 1 1 1 2 2 2
          real [1, 2]         | upsample: {mode: zeros}        | 1 2       | 1 0 2 0
          real [1, 2]         | upsample: {mode: linear}       | 0 4       | 0 1 3 4
          periodic real [1, 2] | upsample: {mode: linear}      | 0 4       | 1 1 3 3
          real [1, 4]         | polyphase-down                 | 1 5 2 6   | 5 6
          real [1, 4]         | polyphase: []                  | 1 5 2 6   | 0 5 0 6
          real [1, 4]         | polyphase-down                 | 7 7 7 7   | 7 7
          real [1, 6]         | polyphase-down                 | 1 2 3 1 2 3 | 2 2 2
          real [1, 2, 4]      | polyphase-down                 | 1 5 2 6 1 5 2 6 | 5 6
          """)
  void gives(String input, String layer, String sample, String expected) {
    Network network = network(input, layer);
    Shape shape = network.model().input().shape().prepend(1);
    Tensor batch =
        network.model().input().domain() == Domain.REAL
            ? Tensor.real(shape, numbers(sample))
            : Tensor.interleaved(shape, numbers(sample));
    double[] values = numbers(expected);
    assertThat(predictor(network).predict(batch).toDoubles())
        .containsExactly(values, within(ROUNDING * Math.max(1, values[0])));
  }

  private static double[] numbers(String text) {
    return Stream.of(text.split(" +")).mapToDouble(Double::parseDouble).toArray();
  }

  @Test
  void denseDoesNotConjugate() {
    Network network =
        network("complex [1]", "dense: 1")
            .withWeights(
                Map.of(
                    "0.weight", Tensor.interleaved(Shape.of(1, 1), 1.0, 2),
                    "0.bias", Tensor.interleaved(Shape.of(1), 10.0, 20)));
    assertThat(predictor(network).predict(Tensor.interleaved(Shape.of(1, 1), 3.0, 4)).toDoubles())
        .containsExactly(5, 30);
  }

  @Test
  void fcnnIsAnchoredAtItsFirstTapAndWraps() {
    Network network =
        network("real [1, 3]", "fcnn: {channels: 1, kernel: 2}")
            .withWeights(
                Map.of(
                    "0.0.weight", Tensor.real(Shape.of(1, 1, 2), 1.0, 10),
                    "0.0.bias", Tensor.real(Shape.of(1), -20.0),
                    "0.2.weight", Tensor.real(Shape.of(1, 1, 1), 2.0)));
    assertThat(predict(network, 1, 2, 3)).containsExactly(2, 24, 0);
  }

  @Test
  void keysArePathsOfListPositions() {
    String layers =
        """
        repeat: {times: 2, layers: [tanh, dense: {units: 2, bias: false}]},
          parallel: {join: sum, branches: [[], [prelu]]},
          flow: {learn-time: true, layers: [modrelu]}\
        """;
    assertThat(network("real [2]", layers).weights().keySet())
        .containsExactlyInAnyOrder(
            "0.0.1.weight", "0.1.1.weight", "1.1.0.weight", "2.0.bias", "2.time");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          complex [1]    | relu                                  | 'real-relu' for max(0, re z), or 'split-relu'
          complex [1]    | gelu                                  | 'split: gelu'
          real [1]       | arcsin                                | can leave the reals
          real [1]       | activation: sqrt(z)                   | can leave the reals
          real [1]       | activation: a * z                     | unknown variable 'a'
          real [1]       | activation: z +                       | column 4
          real [1]       | activation: {formula: z, parameters: {a: 1}} | does not use 'a'
          real [1]       | activation: {formula: a * z, options: {a: 1}, parameters: {a: 1}} | both
          real [1]       | activation: {formula: z, options: {z: 1}} | 'z' is taken
          real [1]       | split: dense                          | not an activation
          real [1, 4]    | dense: 2                              | 'flatten' or 'pool'
          real [4]       | conv: {channels: 1, kernel: 1}        | use 'dense'
          real [3, 4]    | conv: {channels: 4, kernel: 1, groups: 2} | must divide
          real [1, 4]    | conv: {channels: 1, kernel: [2, 2]}   | 1 spatial axes
          real [1, 4]    | conv: {channels: 1, kernel: 5, padding: none} | does not fit
          real [1, 4]    | conv: {channels: 1, kernel: 3, dilation: 2000000000} | the limit is
          real [1]       | residual: [dense: 2]                  | must keep the shape [1], but give [2]
          real [1]       | flow: [dense: 2, to-complex]          | give complex values
          real [2]       | parallel: {branches: [[]]}            | 'join' is missing
          real [2]       | parallel: {join: sum, branches: []}   | 1 to 1000
          real [2]       | parallel: {join: sum, branches: [[], [dense: 3]]} | [[2], [3]]
          real [2, 2]    | parallel: {join: sum, branches: [[], [pool: sum]]} | spatial sizes
          complex [1, 4] | pool: max                             | 'max-modulus'
          real [4]       | pool: max                             | no spatial axis
          real [1, 4]    | pool: maen                            | did you mean 'mean'
          real [1, 4]    | pool: {operator: max, stride: 2}      | need a 'window'
          real [1, 4]    | pool: {operator: max, window: 5}      | does not fit
          real [3]       | to-complex                            | even number of channels
          real [2]       | to-real                               | already real
          complex [2]    | softmax                               | 'modulus' or 'real'
          real [1, 5]    | polyphase: []                         | the stride 2 must divide the size 5
          real [1, 5]    | polyphase-down                        | the stride 2 must divide the size 5
          real [1, 4]    | polyphase: [upsample]                 | must keep the spatial size
          """)
  void refuses(String input, String layer, String cause) {
    assertThatThrownBy(() -> network(input, layer))
        .isInstanceOf(ArgandException.class)
        .hasMessageContainingAll("layer 0", cause);
  }

  @Test
  void aFaultInARepeatHasItsOwnLine() {
    String text =
        """
        input: {shape: [1], type: real}
        layers:
          - repeat:
              times: 2
              layers:
                - tanh
                - dense:
                    units: 2
                    bias: maybe
        """;
    assertThatThrownBy(() -> network(ModelFiles.parse(text, "m.yaml")))
        .hasMessageStartingWith("m.yaml:9: layer 0.0.1 (dense");
  }
}
