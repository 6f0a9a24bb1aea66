package dev.argand.conformance.graphs;

import static dev.argand.conformance.graphs.Graphs.EXACT;
import static dev.argand.conformance.graphs.Graphs.REGISTRY;
import static dev.argand.conformance.graphs.Graphs.assertClose;
import static dev.argand.conformance.graphs.Graphs.complex;
import static dev.argand.conformance.graphs.Graphs.network;
import static dev.argand.conformance.graphs.Graphs.real;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.dense;
import static dev.argand.nn.Layers.mean;
import static dev.argand.nn.Layers.modulus;
import static dev.argand.nn.Layers.pool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Model.Value;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.Recording;
import dev.argand.nn.Scales;
import dev.argand.nn.SignalStream;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamedValuesTest {
  static final String RECEIVER =
      """
      inputs:
        signal: {shape: [1, 16], type: complex}
        level: {shape: [2], type: real}
      layers:
        - {conv: {channels: 4, kernel: 5}, as: taps}
        - {dense: 4, from: level}
        - compute: taps * (1 + tanh(z))
        - {conv: {channels: 4, kernel: 3}, as: mixed}
        - reuse: mixed
        - concat: [z, signal]
        - {conv: {channels: 1, kernel: 1}, as: wave}
        - {pool: mean, from: mixed}
        - modulus
        - {dense: 3, as: kind}
      outputs: [wave, kind]
      train: {loss: {wave: mse, kind: {cross-entropy: 0.1}}}
      """;

  @Test
  void printsAsAFileThatReadsBack() {
    Model model = ModelFiles.parse(RECEIVER);
    assertThat(model.toString()).isEqualTo(RECEIVER);
    assertThat(network(RECEIVER).weights().keySet())
        .containsExactly(
            "0.weight",
            "0.bias",
            "1.weight",
            "1.bias",
            "3.weight",
            "3.bias",
            "6.weight",
            "6.bias",
            "9.weight",
            "9.bias");
    assertThat(network(RECEIVER).summary().toString())
        .contains("input level", "dense (level)", "reuse (mixed)", "conv as wave");
  }

  @Test
  void composedValuesGiveTheSameNetworkAsTheFile() {
    Value signal = Model.input("signal", InputSpec.complex(1, 16));
    Value level = Model.input("level", InputSpec.real(2));
    Value taps = signal.then(conv(4, 5));
    Value gain = level.then(dense(4));
    Value mixed = Value.compute("a * (1 + tanh(b))", Map.of("a", taps, "b", gain)).then(conv(4, 3));
    Value wave = Value.concat(mixed.thenReusing(mixed), signal).then(conv(1, 1)).as("wave");
    Value kind = mixed.then(pool(mean()), modulus(), dense(3)).as("kind");
    Model model = Model.of(List.of(signal, level), List.of(wave, kind));

    assertThat(ModelFiles.parse(model.toString())).isEqualTo(model);
    Map<String, Tensor> inputs = Map.of("signal", complex(1, 3, 1, 16), "level", real(2, 3, 2));
    assertThat(network(model.toString()).predictor(EXACT).predict(inputs))
        .isEqualTo(network(RECEIVER).predictor(EXACT).predict(inputs));
  }

  @Test
  void reusingAppliesAllTheLayersOfOneCall() {
    Value left = Model.input("left", InputSpec.complex(2));
    Value right = Model.input("right", InputSpec.complex(2));
    Value first = left.then(dense(2), modulus()).as("first");
    Value second = right.thenReusing(first).as("second");
    Model twins = Model.of(List.of(left, right), List.of(first, second));

    Tensor same = complex(1, 3, 2);
    Map<String, Tensor> outputs =
        network(twins.toString()).predictor(EXACT).predict(Map.of("left", same, "right", same));
    assertClose(outputs.get("second"), outputs.get("first"), 1e-12);
  }

  @Test
  void inputsOfUnlikeSizesRunAtAnySize() {
    Predictor predictor =
        network(
                """
                inputs: {a: {shape: [1, 4], type: real}, b: {shape: [1, 2, 2], type: complex}}
                layers: [{pool: sum, from: b, as: total}, {compute: a * total, as: product}]
                outputs: [product, total, b]
                """)
            .predictor(EXACT);
    Tensor b = Tensor.interleaved(Shape.of(1, 1, 2), 1, 2, 3, 4);
    Map<String, Tensor> outputs =
        predictor.predict(Map.of("a", Tensor.real(Shape.of(2, 1, 1), 1.0, -2.0), "b", b));
    assertClose(outputs.get("product"), Tensor.interleaved(Shape.of(2, 1, 1), 4, 6, -8, -12), 0);
    assertClose(outputs.get("total"), Tensor.interleaved(Shape.of(2, 1), 4, 6, 4, 6), 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"split-tanh", "gru: 2"})
  void aConditionHoldsForAWholeRecordingAndStream(String middle) {
    Network network =
        network(
            """
            inputs: {signal: {shape: [1, 16], type: real}, level: {shape: [1], type: real}}
            layers:
              - {conv: {channels: 2, kernel: 4}, as: taps}
              - {dense: 2, from: level, as: gain}
              - {%s, from: taps}
              - residual: [{conv: {channels: 2, kernel: 3, dilation: 2}}, {compute: z * gain + signal}]
              - concat: [z, level, taps]
              - conv: {channels: 1, kernel: 2}
            """
                .formatted(middle));
    int length = network.trace().recurrent().isEmpty() ? 4500 : 45;
    Tensor signal = real(1, 1, length);
    Tensor level = real(2, 1);
    Network whole =
        Network.of(
            network.model().withInput(InputSpec.real(1, length)), REGISTRY, network.weights());
    Tensor expected =
        whole.predictor(EXACT).predict(Map.of("signal", signal, "level", level)).get("y");

    Predictor conditioned = network.predictor(EXACT).given(Map.of("level", level));
    assertClose(conditioned.predict(signal), expected, 1e-12);
    assertClose(
        conditioned
            .predict(Recording.of(signal.reshape(Shape.of(1, 1, length))))
            .read()
            .reshape(signal.shape()),
        expected,
        1e-12);
    SignalStream stream = conditioned.stream();
    assertThat(stream.latency()).isEqualTo(5);
    List<Tensor> blocks =
        List.of(
            stream.push(signal.slice(1, 0, 7)),
            stream.push(signal.slice(1, 7, length)),
            stream.finish());
    assertClose(Tensor.concat(1, blocks), expected, 1e-12);
    assertThatThrownBy(() -> network.predictor(EXACT).stream())
        .hasMessageContaining("'level' holds for the whole stream");
  }

  @Test
  void reachAndSymmetryFollowTheNames() {
    Network network =
        network(
            """
            inputs: {u: {shape: [1, 32], type: real, periodic: true}, level: {shape: [1], type: real}}
            layers:
              - {conv: {channels: 1, kernel: 5}, as: wide}
              - {residual: [{conv: {channels: 1, kernel: 3}}, {compute: z * wide * level}], from: u}
              - conv: {channels: 1, kernel: 3}
            """);
    assertThat(network.reach()).containsExactly(new Reach(3, 3, 1, 1, true));
    assertThat(network.symmetry()).isEqualTo(Symmetry.EQUIVARIANT);
    assertThat(network.trace().isChain()).isFalse();
  }

  @Test
  void aTiedRepeatHasTheKeysOfItsFirstCopy() {
    Network tied =
        network(
"""
input: {shape: [2], type: real}
layers: [repeat: {times: 3, tied: true, layers: [dense: {units: 2, bias: false}]}]
""");
    Network doubling =
        tied.withWeights(Map.of("0.0.0.weight", Tensor.real(Shape.of(2, 2), 2.0, 0, 0, 3)));
    assertClose(
        doubling.predictor(EXACT).predict(Tensor.real(Shape.of(2), 1.0, 1)),
        Tensor.real(Shape.of(2), 8.0, 27),
        0);
    assertThat(tied.parameterCount()).isEqualTo(4);
    assertThat(tied.trace().isChain()).isFalse();
  }

  @Test
  void savingKeepsScalesAndClassesAndAnyValueCanBeReadOut(@TempDir Path folder) {
    Network network =
        network(RECEIVER)
            .withScales(new Scales(List.of(2.0, 3.0, 4.0)), new Scales(List.of(5.0, 1.0, 1.0, 1.0)))
            .withClasses(Map.of("kind", List.of("a", "b", "c")));
    Path file = folder.resolve("receiver.safetensors");
    SavedModels.save(network, file);
    Network opened = SavedModels.load(file, REGISTRY);
    Map<String, Tensor> inputs = Map.of("signal", complex(1, 3, 1, 20), "level", real(2, 3, 2));
    Map<String, Tensor> outputs = network.predictor(EXACT).predict(inputs);

    assertThat(opened.predictor(EXACT).predict(inputs)).isEqualTo(outputs);
    assertThat(opened.withOutputs("kind").predictor(EXACT).classify(inputs))
        .hasSize(3)
        .isSubsetOf("a", "b", "c");
    Map<String, Tensor> probed =
        opened.withOutputs("taps", "wave").predictor(EXACT).predict(inputs);
    assertClose(probed.get("wave"), outputs.get("wave"), 1e-12);
    assertThat(Objects.requireNonNull(probed.get("taps")).shape()).isEqualTo(Shape.of(3, 4, 20));
  }

  @Test
  void aNameServesAsAKey(@TempDir Path folder) {
    Network network = network(RECEIVER);
    assertThat(network.freeze("mixed", "taps.bias").model().frozen())
        .containsExactly("mixed", "taps.bias");
    assertThat(network.trace().keysOf("taps.bias")).containsExactly("0.bias");
    Path file = folder.resolve("head.safetensors");
    Network head = network("input: {shape: [4], type: real}\nlayers: [{dense: 3}]");
    SavedModels.save(head, file);
    Network loaded = SavedModels.loadSomeWeights(network, file, Map.of("0", "kind"));
    assertThat(loaded.weights().get("9.weight")).isEqualTo(head.weights().get("0.weight"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {tanh: {}, as: z}                                 | 'z' has a meaning in formulas
          {tanh: {}, as: exp}                               | 'exp' has a meaning in formulas
          {tanh: {}, as: u}                                 | the name 'u' is already taken
          {tanh: {}, from: later}, {tanh: {}, as: later}    | unknown name 'later'
          {sequence: [{tanh: {}, as: inner}]}, {compute: inner} | unknown name 'inner'
          {reuse: u}                                        | 'u' is an input, not a layer
          {conv: {channels: 3, kernel: 1}}, {compute: z + u} | the same number of channels, or one
          {pool: {operator: sum, window: 2}}, {concat: [z, u]} | agree in their spatial sizes
          {conv: {channels: 3, kernel: 1}, as: c}, {reuse: c} | cannot share 0.weight
          """)
  void aFaultNamesItsLineAndCause(String layers, String cause) {
    assertThatThrownBy(
            () -> network("inputs: {u: {shape: [2, 8], type: real}}\nlayers: [" + layers + "]"))
        .isInstanceOf(ArgandException.class)
        .hasMessageStartingWith("model:2: layer")
        .hasMessageContaining(cause);
  }

  @Test
  void inputsThatDoNotFitAreRefused() {
    Predictor predictor = network(RECEIVER).predictor(EXACT);
    Tensor signal = complex(1, 3, 1, 16);
    assertThatThrownBy(() -> predictor.predict(signal)).hasMessageContaining("each needs its name");
    assertThatThrownBy(() -> predictor.predict(Map.of("signal", signal)))
        .hasMessageContaining("'level' is missing");
    assertThatThrownBy(() -> predictor.predict(Map.of("signal", signal, "level", real(1, 2, 2))))
        .hasMessageContaining("has 3 sample(s), but 'level' has 2");
    assertThatThrownBy(() -> predictor.predict(Map.of("signal", signal, "level", complex(1, 3, 2))))
        .hasMessageContaining("level: the input is complex");
  }

  @Test
  void oneOfSeveralOutputsKeepsTheLimiter() {
    Network limited =
        network(
                """
                input: {shape: [1], type: real}
                layers: [{compute: 100 + 0 * z, as: a}, {compute: -z, as: b}]
                outputs: [a, b]
                """)
            .withOutputLimit(2);
    Tensor input = Tensor.generateReal(Shape.of(1, 1), _ -> 1);
    assertThat(limited.withOutputs("b").predictor(EXACT).predict(input).re(0)).isEqualTo(-2);
  }
}
