package dev.argand.store;

import static dev.argand.store.Fixtures.PLUGINS;
import static dev.argand.store.Fixtures.bytes;
import static dev.argand.store.Fixtures.load;
import static dev.argand.store.Fixtures.network;
import static dev.argand.store.Fixtures.predict;
import static dev.argand.store.Fixtures.released;
import static dev.argand.store.Fixtures.releasedArray;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.store.safetensors.Safetensors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightImportTest {
  private static final String AMPLIFIER =
      """
      input: {shape: [1, 16], type: complex}
      layers: [conv: {channels: 2, kernel: 3}, softsign, conv: {channels: 1, kernel: 1}]
      train: {standardize: true}
      """;

  @TempDir Path folder;

  /** As Python writes them: with no metadata. */
  private Path bare(Map<String, Tensor> weights) {
    Path file = folder.resolve("bare.safetensors");
    new Safetensors(weights, Map.of()).write(file);
    return file;
  }

  @Test
  void weightsWithoutTheScalesThatTheModelAsksForDoNotPredict() throws IOException {
    Network trained = SavedModels.load(released("amplifier"), PLUGINS);
    Network imported = SavedModels.loadWeights(network(AMPLIFIER), bare(trained.weights()));
    for (Network lacking :
        List.of(
            imported,
            load(bytes(imported), PLUGINS),
            Network.of(trained.model(), PLUGINS, trained.weights()))) {
      assertThatThrownBy(lacking::predictor)
          .isInstanceOf(ArgandException.class)
          .hasMessageContaining("without their scales");
    }
    for (Network whole :
        List.of(
            imported.withScales(trained.inputScales(), trained.outputScales()),
            SavedModels.loadWeights(trained, bare(trained.weights())),
            SavedModels.loadWeights(network(AMPLIFIER), released("amplifier")))) {
      assertThat(predict(whole, releasedArray("amplifier.x")))
          .containsExactly(releasedArray("amplifier.y").toDoubles(), within(1e-9));
    }
  }

  @Test
  void aPredistortersWeightsBringItsLimiter() {
    Network blank =
        network("input: {shape: [1, 16], type: complex}\nlayers: [conv: {channels: 1, kernel: 3}]");
    Network loaded = SavedModels.loadWeights(blank, released("predistorter"));
    assertThat(predict(loaded, releasedArray("predistorter.x")))
        .containsExactly(releasedArray("predistorter.y").toDoubles(), within(1e-9));
  }

  @Test
  void theFirstLayersOfASavedModelBringOnlyTheInputsScales() {
    Network trained = SavedModels.load(released("amplifier"), PLUGINS);
    Network shorter = network(AMPLIFIER.replace(", conv: {channels: 1, kernel: 1}", ""));
    Network loaded = SavedModels.loadWeights(shorter, released("amplifier"), Map.of("2", "-"));
    assertThat(loaded.inputScales()).isEqualTo(trained.inputScales());
    assertThat(loaded.outputScales()).isEqualTo(Scales.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rms-norm: {affine: true            | eps: 1.0e-5                        | eps
          transformer: {heads: 2             | activation: relu, norm-first: true | norm-first
          transformer: {heads: 2, norm-first: false | activation: gelu            | activation
          """)
  void foreignWeightsNeedTheOptionsWhoseDefaultsDiffer(String layer, String stated, String option) {
    String start = "input: {shape: [4, 3], type: real}\nlayers: [sequence: {layers: [" + layer;
    Network vague = network(start + "}]}]");
    Path file = bare(vague.weights());
    assertThatThrownBy(() -> SavedModels.loadWeights(vague, file))
        .hasMessageContainingAll("model:2", "layer 0.0", "PyTorch", option);
    assertThat(SavedModels.loadWeights(network(start + ", " + stated + "}]}]"), file).weights())
        .isEqualTo(vague.weights());
    SavedModels.save(vague, file);
    assertThat(SavedModels.loadWeights(vague, file).weights()).isEqualTo(vague.weights());
  }

  @Test
  void unsignedAndEightBitTypesReadAsInPyTorch() {
    Map<String, Tensor> arrays =
        Safetensors.read(Fixtures.FOLDER.resolve("types.safetensors")).tensors();
    assertThat(arrays).hasSize(16);
    arrays.forEach((name, array) -> {
      if (!name.endsWith(".read")) {
        assertThat(array.toDoubles()).as(name).isEqualTo(arrays.get(name + ".read").toDoubles());
      }
    });
  }

  @Test
  void anArrayThatIsLeftOutMayHaveAnyType() throws IOException {
    byte[] header =
        """
        {"rng": {"dtype": "F4", "shape": [4], "data_offsets": [0, 2]},
         "0.weight": {"dtype": "U8", "shape": [1, 1], "data_offsets": [2, 3]}}
        """
            .getBytes(StandardCharsets.UTF_8);
    ByteBuffer bytes = ByteBuffer.allocate(header.length + 11).order(ByteOrder.LITTLE_ENDIAN);
    bytes.putLong(header.length).put(header).put(new byte[] {1, 2, 7});
    Path file = Files.write(folder.resolve("packed"), bytes.array());
    Network blank =
        network("input: {shape: [1], type: real}\nlayers: [dense: {units: 1, bias: false}]");
    assertThat(
            SavedModels.loadWeights(blank, file, Map.of("rng", "-"))
                .weights()
                .get("0.weight")
                .toDoubles())
        .containsExactly(7);
    assertThatThrownBy(() -> SavedModels.loadWeights(blank, file))
        .hasMessageContaining("rng: numbers of type F4 cannot be read");
  }

  @Test
  void savingOverAnotherFileKeepsIt() throws IOException {
    Path file = Files.writeString(folder.resolve("thesis"), "a year of work");
    SavedModels.save(network(AMPLIFIER), file);
    assertThat(folder.resolve("thesis.~1~")).hasContent("a year of work");
  }

  @Test
  void savedLabelsCannotBeStatedInAnotherOrder() {
    String model = "{input: {shape: [2], type: real}, layers: [dense: 3], train: {KEYS}}";
    Path file = folder.resolve("saved.safetensors");
    SavedModels.save(network(model.replace("KEYS", "")).withClasses(List.of("a", "b", "c")), file);

    Network reversed = network(model.replace("KEYS", "classes: [c, b, a]"));
    assertThatThrownBy(() -> SavedModels.loadWeights(reversed, file))
        .hasMessageContainingAll("[a, b, c]", "[c, b, a]");
    Network renamed = network(model.replace("KEYS", "classes: [a, b, d]"));
    assertThat(SavedModels.loadWeights(renamed, file).classes()).containsExactly("a", "b", "d");
  }
}
