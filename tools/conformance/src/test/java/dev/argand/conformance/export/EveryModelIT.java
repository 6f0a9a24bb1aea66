package dev.argand.conformance.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import ai.onnxruntime.OrtException;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.store.safetensors.Safetensors;
import dev.argand.testkit.Tensors;
import dev.argand.train.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every model file of the checkout gives Argand's results in ONNX Runtime. */
class EveryModelIT {
  private static final Path TOOLS = Path.of(System.getProperty("argand.root"), "tools");
  private static final List<IntUnaryOperator> OTHER_SIZES =
      List.of(size -> size + 7, size -> size + 12, size -> size / 2 + 1);

  /** Their exports refuse some sizes that Argand takes, for the causes that the manual lists. */
  private static final List<String> LIMITED =
      List.of("spectral-conv-wide-real", "top-k-real", "graph-3", "graph-9");

  static List<Named<Model>> files() throws IOException {
    List<Named<Model>> models = new ArrayList<>();
    for (String folder : List.of("examples", "bench/models/cases", "bench/models/workloads")) {
      try (Stream<Path> files = Files.list(TOOLS.resolve(folder))) {
        files
            .filter(file -> file.toString().endsWith(".yaml"))
            .sorted()
            .forEach(file -> models.add(named(file.getFileName() + "", ModelFiles.read(file))));
      }
    }
    return models;
  }

  /** A small model for each option of each layer, and random graphs of named values. */
  static List<Named<Model>> fixtures() {
    List<Named<Model>> models = new ArrayList<>();
    for (String name : List.of("layers", "graphs")) {
      Path file = TOOLS.resolve("conformance/src/test/resources/pytorch-" + name + ".safetensors");
      new TreeMap<>(Safetensors.read(file).metadata())
          .forEach((key, text) -> models.add(named(key, ModelFiles.parse(text))));
    }
    return models;
  }

  static List<Named<Model>> freeFixtures() {
    return fixtures().stream().filter(model -> !LIMITED.contains(model.getName())).toList();
  }

  /** No weight stays at a zero or a one, which would hide a slip. */
  static Network shaken(Model model) {
    Network network = Network.of(model);
    Random random = new Random(2);
    Map<String, Tensor> weights = new HashMap<>();
    network
        .weights()
        .forEach((key, value) -> {
          Tensor noise = Tensors.random(value.shape(), value.domain(), random);
          double size = 0.1 / Math.sqrt(value.size());
          weights.put(key, Tensors.plus(value, size, noise).to(Precision.SINGLE));
        });
    return network.withWeights(weights).withScales(network.inputScales(), network.outputScales());
  }

  @ParameterizedTest
  @MethodSource({"files", "freeFixtures"})
  void agreesAtZeroAndAtOtherBatchSizesAndLengths(Model model) throws OrtException {
    try (Exported exported = new Exported(shaken(model), Precision.SINGLE)) {

      exported.assertAgrees(exported.zeros());
      exported.assertAgrees(exported.inputs(3, size -> size));
      for (IntUnaryOperator size : OTHER_SIZES) {
        assertAgreesOrBothRefuse(exported, exported.inputs(2, size));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void agreesInDoublePrecision(Model model) throws OrtException {
    try (Exported exported = new Exported(shaken(model), Precision.DOUBLE)) {
      exported.assertAgrees(exported.inputs(2, size -> size));
    }
  }

  /** In single precision, the order of a sum could tip a value over to the next step. */
  @ParameterizedTest
  @ValueSource(strings = {"conv: {channels: 3, kernel: 3}, batch-norm, modrelu", "gru: 2"})
  void aFixedPointModelRoundsAlike(String layers) throws OrtException {
    Model model =
        ModelFiles.parse(
            """
            input: {shape: [1, 16], type: complex}
            layers: [%s, conv: {channels: 1, kernel: 2}]
            train: {bits: 8, scale-bits: 3, standardize: true, epochs: 1}
            """
                .formatted(layers));
    Tensor signal = Tensors.random(Shape.of(64), Domain.COMPLEX, new Random(3));
    Network trained = Trainer.of(Network.of(model)).fit(signal, signal);
    try (Exported exported = new Exported(trained, Precision.DOUBLE)) {
      exported.assertAgrees(exported.inputs(2, size -> size + 7));
    }
  }

  private static void assertAgreesOrBothRefuse(Exported exported, Map<String, Tensor> inputs)
      throws OrtException {
    try {
      assertThat(exported.predict(inputs)).isNotEmpty();
    } catch (ArgandException _) {
      assertThatThrownBy(() -> exported.run(inputs)).isInstanceOf(OrtException.class);
      return;
    }
    exported.assertAgrees(inputs);
  }
}
