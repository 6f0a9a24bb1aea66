package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.store.safetensors.Safetensors;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds predictions, gradients and running statistics to those that PyTorch computed. */
final class PyTorchFixturesTest {
  private static final Safetensors FIXTURES =
      Safetensors.read(
          Path.of(System.getProperty("argand.root"))
              .resolve("tools/conformance/src/test/resources/pytorch-layers.safetensors"));

  static Stream<String> cases() {
    return FIXTURES.metadata().keySet().stream().sorted();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesInDoublePrecision(String name) {
    check(name, Harness.EXACT, 1e-10);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "batch-norm-complex",
        "attention-blocks-real",
        "spectral-conv-wide-real",
        "nested-loops-complex"
      })
  void agreesOnTheVectorBackend(String name) {
    check(name, RunSettings.defaults().withBackend("vector"), 1e-4);
  }

  private static void check(String name, RunSettings settings, double tolerance) {
    Model model = ModelFiles.parse(FIXTURES.metadata().get(name));
    Network network = Network.of(model, Harness.REGISTRY, under(name + "/given/"));
    Map<String, Tensor> data = under(name + "/");
    Tensor prediction = network.predictor(settings).predict(data.get("x"));
    assertThat(prediction.shape()).isEqualTo(data.get("y").shape());
    assertClose("prediction", prediction, data.get("prediction"), tolerance);

    Harness.Pass pass = Harness.train(network, settings, data.get("x"), data.get("y"), 0);
    assertAllClose(pass.gradients(), under(name + "/gradient/"), tolerance);
    assertAllClose(pass.state(), under(name + "/updated/"), tolerance);
  }

  private static void assertAllClose(
      Map<String, Tensor> found, Map<String, Tensor> expected, double tolerance) {
    assertThat(found.keySet()).isEqualTo(expected.keySet());
    found.forEach((key, value) -> assertClose(key, value, expected.get(key), tolerance));
  }

  private static Map<String, Tensor> under(String prefix) {
    Map<String, Tensor> found = new HashMap<>();
    FIXTURES
        .tensors()
        .forEach((key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
