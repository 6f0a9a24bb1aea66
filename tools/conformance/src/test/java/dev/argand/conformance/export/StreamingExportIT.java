package dev.argand.conformance.export;

import static org.assertj.core.api.Assertions.assertThat;

import ai.onnxruntime.OrtException;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.onnx.OnnxExport;
import dev.argand.store.ModelFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A streaming export, fed in blocks from a state of zeros, gives the prediction for the whole. */
class StreamingExportIT {
  private static final List<Integer> STRIDES_BY_BLOCK = List.of(1, 1, 3, 2, 17, 1, 40, 150, 5, 64);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gru: 3",
        "lstm: 3, conv: {channels: 1, kernel: 3}",
        "conv: {channels: 2, kernel: 4, anchor: last}, modrelu, conv: {channels: 1, kernel: 3, dilation: 2, anchor: last}",
        "conv: {channels: 2, kernel: 5}, modrelu, gru: 2, residual: [conv: {channels: 2, kernel: 3}]",
        "conv: {channels: 2, kernel: 4, stride: 2}, split-tanh, conv-transpose: {channels: 1, kernel: 4, stride: 2}",
        "pool: {operator: mean, window: 2}, lru: 3",
        "lru: 3, conv: {channels: 2, kernel: 5, stride: 3}, lru: 2",
        "modulus, pool: {operator: max, window: 3}, gru: 2",
        "stft: {size: 8, hop: 4}, conv: {channels: 8, kernel: 3}, istft: {size: 8, hop: 4, type: complex}"
      })
  void blocksOfAnyLengthGiveTheWhole(String layers) throws OrtException {
    check(ModelFiles.parse("{input: {shape: [1, 48], type: complex}, layers: [" + layers + "]}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"amplifier", "amplifier-best", "conditioned"})
  void theExamplesStream(String name) throws OrtException {
    check(
        ModelFiles.read(
            Path.of(System.getProperty("argand.root"), "tools/examples", name + ".yaml")));
  }

  @Test
  void aFixedBlockNeedsNoFreeLength() throws OrtException {
    Network network =
        EveryModelIT.shaken(
            ModelFiles.parse(
                "{input: {shape: [2, 9], type: real}, layers: [conv: {channels: 2, kernel: 9}, gru: 2, lru: 2]}"));
    try (Exported exported =
        new Exported(network, OnnxExport.of(network).streaming(1), Precision.DOUBLE)) {
      assertThat(exported.file.inputs().get("x")).containsExactly("batch", "2", "1");
      assertStreams(exported, Collections.nCopies(21, 1));
    }
  }

  private static void check(Model model) throws OrtException {
    Network network = EveryModelIT.shaken(model);
    int stride = network.reach().getFirst().period();
    try (Exported exported =
        new Exported(network, OnnxExport.of(network).streaming(), Precision.SINGLE)) {
      assertThat(exported.file.whyFixed()).isEmpty();
      assertStreams(exported, STRIDES_BY_BLOCK.stream().map(count -> count * stride).toList());
    }
  }

  private static void assertStreams(Exported exported, List<Integer> blocks) throws OrtException {
    Map<String, Tensor> whole = exported.inputs(2, _ -> blocks.stream().reduce(0, Integer::sum));
    Map<String, Tensor> feeds = new HashMap<>();
    exported
        .file
        .inputs()
        .forEach((name, shape) -> {
          if (name.startsWith("state_")) {
            Shape sizes = Shape.of(shape.stream().skip(1).map(Integer::valueOf).toList());
            feeds.put(name, Tensor.generateReal(sizes.prepend(2), _ -> 0));
          }
        });
    List<String> states = List.copyOf(feeds.keySet());
    List<Tensor> pieces = new ArrayList<>();
    int at = 0;
    for (int block : blocks) {
      int from = at;
      whole.forEach((name, all) ->
          feeds.put(name, all.shape().rank() == 3 ? all.slice(2, from, from + block) : all));
      Map<String, Tensor> results = exported.run(feeds);
      states.forEach(name -> feeds.put(name, results.get("next_" + name)));
      pieces.add(results.get("y"));
      at += block;
    }
    Tensor joined = Tensor.concat(2, pieces);
    int delay = Integer.parseInt(exported.file.metadata().get("delay"));
    int count = joined.shape().get(2) - delay;
    assertThat(Arrays.stream(joined.slice(2, 0, delay).toDoubles())).allMatch(value -> value == 0);
    exported.assertClose(
        exported.predict(whole).get("y").slice(2, 0, count),
        joined.slice(2, delay, delay + count),
        "y");
  }
}
