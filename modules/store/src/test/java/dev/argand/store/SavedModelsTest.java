package dev.argand.store;

import static dev.argand.store.Fixtures.PLUGINS;
import static dev.argand.store.Fixtures.bytes;
import static dev.argand.store.Fixtures.load;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Scales;
import dev.argand.store.safetensors.Safetensors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SavedModelsTest {
  private static final RunSettings SCALAR = RunSettings.defaults().withBackend("scalar");
  private static final Model MODEL =
      ModelFiles.parse(
          """
          input: {shape: [1, 6], type: complex}
          layers: [conv: {channels: 2, kernel: 3}, modrelu, pool: mean, modulus, dense: {units: 2}]
          """);

  private static Network labelled(Precision precision) {
    return Network.of(MODEL, PLUGINS, 1, precision)
        .withScales(new Scales(List.of(0.1)), new Scales(List.of(3.0, 1e-30)))
        .withClasses(List.of("forêt", "\"1\""))
        .withOutputLimit(2)
        .withPredistortionGain(3)
        .withPeaks(4, 5)
        .withAligned(true)
        .withNotes(Map.of("columns", "I,Q"));
  }

  @ParameterizedTest
  @EnumSource(Precision.class)
  void everythingComesBack(Precision precision, @TempDir Path folder) throws IOException {
    Network network = labelled(precision);
    Path file = folder.resolve("model.bin");
    SavedModels.save(network, file);
    assertThat(SavedModels.isSavedModel(file)).isTrue();
    for (Network loaded :
        List.of(
            SavedModels.load(file), SavedModels.loadWeights(Network.of(MODEL, PLUGINS), file))) {
      assertThat(loaded)
          .extracting(
              Network::model,
              Network::weights,
              Network::outputScales,
              Network::classes,
              Network::notes)
          .containsExactly(
              MODEL, network.weights(), network.outputScales(), network.classes(), network.notes());
      assertThat(file).hasBinaryContent(bytes(loaded));
    }
  }

  @Test
  void everyTruncationAndEveryChangedByteIsRefused() throws IOException {
    byte[] whole = bytes(labelled(Precision.SINGLE));
    Random random = new Random(1);
    for (int at = 0; at < whole.length; at++) {
      byte[] cut = Arrays.copyOf(whole, at);
      assertThatThrownBy(() -> load(cut, PLUGINS))
          .isInstanceOf(ArgandException.class)
          .hasMessageContaining("truncated");
      byte[] changed = whole.clone();
      changed[at] = (byte) (changed[at] ^ (1 << random.nextInt(8)));
      try {
        // The letter case of a type or of an escape means nothing.
        assertThat(bytes(load(changed, PLUGINS))).isEqualTo(whole);
      } catch (ArgandException refusal) {
        assertThat(refusal).hasMessageStartingWith("saved model: ");
      }
    }
  }

  @Test
  void alteredAndNewerFilesAreNamedAsSuch() throws IOException {
    String text = new String(bytes(labelled(Precision.SINGLE)), ISO_8859_1);
    Map.of(
            text.replace("pool: mean", "pool: sum "),
            "altered",
            text.substring(0, text.length() - 1) + "x",
            "altered",
            text + "x",
            "altered",
            text.replace("format\":\"2", "format\":\"3"),
            "newer")
        .forEach((file, cause) ->
            assertThatThrownBy(() -> load(file.getBytes(ISO_8859_1), PLUGINS))
                .hasMessageContaining(cause));
  }

  private static void assertPredictsAsPyTorch(Network network) {
    Map<String, Tensor> reference =
        Safetensors.read(Fixtures.FOLDER.resolve("reference.safetensors")).tensors();
    assertThat(network.predictor(SCALAR).predict(reference.get("x")).toDoubles())
        .containsExactly(reference.get("y").toDoubles(), within(1e-5));
  }

  /** This file must open in every release; never write it anew. */
  @Test
  void theFrozenVersionOneFileOpens() {
    Network network = SavedModels.load(Fixtures.FOLDER.resolve("version-1.safetensors"), PLUGINS);
    assertThat(network.classes()).containsExactly("forêt", "water");
    assertThat(network.notes()).containsEntry("columns", "I,Q");
    assertPredictsAsPyTorch(network);
  }

  @Test
  void pyTorchWeightsLoadThroughAKeyMap() {
    Path file = Fixtures.FOLDER.resolve("pytorch.safetensors");
    Network blank = Network.of(MODEL, PLUGINS);
    Map<String, String> keys =
        Map.of("conv", "0", "threshold", "1.bias", "head", "4", "steps", "-");
    assertPredictsAsPyTorch(SavedModels.loadWeights(blank, file, keys));
    assertThatThrownBy(() -> SavedModels.loadWeights(blank, file))
        .hasMessageContainingAll("missing: 0.weight", "unused: conv.bias");
    assertThatThrownBy(() -> SavedModels.loadWeights(blank, file, Map.of("conv", "0", "head", "0")))
        .hasMessageContaining("two arrays");
    assertThatThrownBy(() -> SavedModels.loadWeights(blank, file, Map.of("threshhold", "1.bias")))
        .hasMessageContaining("did you mean 'threshold'");
    assertThatThrownBy(() -> SavedModels.load(file, PLUGINS))
        .hasMessageContaining("weights but no model");
  }

  @Test
  void narrowTypesAndLargeArraysRead(@TempDir Path folder) {
    Map<String, Tensor> reference =
        Safetensors.read(Fixtures.FOLDER.resolve("reference.safetensors")).tensors();
    for (String type : List.of("float16", "bfloat16", "int8", "int16", "int32", "int64")) {
      assertThat(reference.get(type).toDoubles()).containsExactly(-3, 0, 96);
    }
    Tensor large = Initializer.normal(1).create(Shape.of(70_001), Domain.COMPLEX, new Random(1));
    Safetensors content =
        new Safetensors(
            Map.of("a", large, "b", large.to(Precision.SINGLE), "empty", large.slice(0, 0, 0)),
            Map.of());
    content.write(folder.resolve("large"));
    assertThat(Safetensors.read(folder.resolve("large"))).isEqualTo(content);
  }
}
