package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.SignalStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Padding by number has PyTorch's meaning, and the defaults that differ from its own are known. */
class PyTorchConventionsTest {
  /**
   * The values are those of conv1d and conv_transpose1d on (1, 2, 3) with the taps (1, 10, 100).
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          conv           | padding: 0                                 | 321
          conv           | padding: 2, stride: 2                      | 100 321 3
          conv           | padding: 3                                 | 0 100 210 321 32 3 0
          conv-transpose | padding: 0, stride: 3                      | 1 10 100 2 20 200 3 30 300
          conv-transpose | padding: 1, stride: 2                      | 10 102 20 203 30
          conv-transpose | padding: 1, stride: 2, output-padding: 1   | 10 102 20 203 30 300
          conv-transpose | padding: 0, stride: 2, output-padding: 1   | 1 10 102 20 203 30 300 0
          conv-transpose | padding: 2, dilation: 2, output-padding: 1 | 13 20 130 200
          """)
  void padsByNumber(String layer, String options, String expected) {
    Network network =
        network("real [1, 3]", layer + ": {channels: 1, kernel: 3, bias: false, " + options + "}")
            .withWeights(Map.of("0.weight", Tensor.real(Shape.of(1, 1, 3), 1, 10, 100)));
    assertThat(predict(network, 1, 2, 3))
        .containsExactly(
            Arrays.stream(expected.split(" ")).mapToDouble(Double::parseDouble).toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "conv: {channels: 1, kernel: 4, stride: 2, padding: 1}",
        "conv: {channels: 1, kernel: 3, padding: 2}",
        "conv: {channels: 1, kernel: 2, padding: 3}",
        "conv-transpose: {channels: 1, kernel: 8, stride: 4, padding: 2}",
        "conv-transpose: {channels: 1, kernel: 3, stride: 2, padding: 3, output-padding: 1}"
      })
  void aStreamPadsAsTheWholeSignalDoes(String layer) {
    Network network = network("real [1, 21]", layer);
    Tensor batch = Fixtures.randomBatch(network, 1);
    Predictor predictor = Fixtures.predictor(network);
    SignalStream stream = predictor.stream();
    List<Tensor> pieces = new ArrayList<>();
    for (int from = 0; from < 21; from += 7) {
      pieces.add(stream.push(batch.reshape(Shape.of(1, 21)).slice(1, from, from + 7)));
    }
    pieces.add(stream.finish());
    assertThat(Tensor.concat(1, pieces).toDoubles())
        .containsExactly(predictor.predict(batch).toDoubles(), within(1e-12));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          conv           | padding: 1, anchor: last                 | no 'anchor'
          conv           | padding: -1                              | from 0
          conv-transpose | stride: 2, output-padding: 1             | needs a number
          conv-transpose | stride: 2, padding: 0, output-padding: 2 | less than the stride
          conv-transpose | padding: 5                               | leaves no output
          """)
  void refusesPaddingWithNoMeaning(String layer, String options, String cause) {
    assertThatThrownBy(
            () -> network("real [1, 3]", layer + ": {channels: 1, kernel: 3, " + options + "}"))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rms-norm                                             | {eps=1.1920929e-7}
          rms-norm: {eps: 1e-5}                                | {}
          transformer                                          | {activation=relu, norm-first=false}
          transformer: {norm-first: true}                      | {activation=relu}
          conv-transpose: {channels: 1, kernel: 4}             | {padding=0}
          conv-transpose: {channels: 1, kernel: 4, padding: 1} | {}
          conv: {channels: 1, kernel: 4, stride: 4}            | {padding=0}
          conv: {channels: 1, kernel: 3, stride: 3}            | {padding=0}
          conv: {channels: 1, kernel: 3, stride: 2}            | {}
          conv: {channels: 1, kernel: 2, stride: 2}            | {}
          conv: {channels: 1, kernel: 4}                       | {}
          """)
  void knowsWhichDefaultsDiffer(String layer, String expected) {
    assertThat(network("real [2, 12]", layer).trace().layers().getFirst().unlikePyTorch())
        .hasToString(expected);
  }

  @Test
  void aTransformerCanLeaveOutEveryBias() {
    assertThat(
            network("real [2, 3]", "transformer: {bias: false, norm-bias: false}")
                .weights()
                .keySet())
        .isNotEmpty()
        .noneMatch(key -> key.endsWith("bias"));
  }
}
