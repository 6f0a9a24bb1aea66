package dev.argand.conformance.graphs;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.store.safetensors.Safetensors;
import dev.argand.train.Learner;
import dev.argand.train.Trainer;
import dev.argand.train.data.Examples;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds random graphs to the predictions and gradients that PyTorch computed. */
class PyTorchGraphsTest {
  private static final Safetensors FIXTURES =
      Safetensors.read(
          Path.of(
              System.getProperty("argand.root"),
              "tools/conformance/src/test/resources/pytorch-graphs.safetensors"));

  static Stream<String> cases() {
    return FIXTURES.metadata().keySet().stream().sorted();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesInDoublePrecision(String name) {
    check(name, Graphs.EXACT, 1e-10);
  }

  @Test
  void agreesOnTheVectorBackend() {
    check("graph-1", RunSettings.defaults().withBackend("vector"), 1e-4);
  }

  private static void check(String name, RunSettings settings, double tolerance) {
    Model model = ModelFiles.parse(requireNonNull(FIXTURES.metadata().get(name)));
    Network network = Network.of(model, Graphs.REGISTRY, under(name + "/given/"));
    Map<String, Tensor> inputs = under(name + "/x/");
    assertAllClose(
        network.predictor(settings).predict(inputs), under(name + "/prediction/"), tolerance);

    Learner.Gradient gradient =
        Trainer.of(network, settings).learner().gradient(Examples.of(inputs, under(name + "/y/")));
    Map<String, Tensor> found = new HashMap<>(gradient.weights());
    found.putAll(gradient.inputs());
    assertAllClose(found, under(name + "/gradient/"), tolerance);
  }

  /** Complex values are stored as pairs of real ones. */
  private static void assertAllClose(
      Map<String, Tensor> found, Map<String, Tensor> expected, double tolerance) {
    assertThat(found.keySet()).isEqualTo(expected.keySet());
    found.forEach((key, value) ->
        assertThat(value.toDoubles())
            .as(key)
            .containsExactly(requireNonNull(expected.get(key)).toDoubles(), within(tolerance)));
  }

  private static Map<String, Tensor> under(String prefix) {
    return FIXTURES.tensors().entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .collect(
            Collectors.toMap(
                entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
  }
}
