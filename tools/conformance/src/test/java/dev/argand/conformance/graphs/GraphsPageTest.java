package dev.argand.conformance.graphs;

import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.InputSpec.real;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.dense;
import static dev.argand.nn.Layers.mean;
import static dev.argand.nn.Layers.modulus;
import static dev.argand.nn.Layers.pool;
import static dev.argand.nn.Layers.tanh;
import static dev.argand.train.Train.crossEntropy;
import static dev.argand.train.Train.epochs;
import static dev.argand.train.Train.losses;
import static dev.argand.train.Train.mse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.conformance.docs.Pages;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Model.Value;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.SignalStream;
import dev.argand.store.ModelFiles;
import dev.argand.train.Train;
import dev.argand.train.Trainer;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/graphs.md. */
class GraphsPageTest {
  private static final Path ROOT = Path.of(System.getProperty("argand.root"));

  private final RunSettings settings = Graphs.EXACT;

  @Test
  void eachJavaExampleIsInThisFile() throws IOException {
    String source = Pages.source(getClass());
    assertThat(Pages.blocks("graphs.md", "java"))
        .isNotEmpty()
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block));
  }

  @Test
  void theModelFilesCanBeTrained() throws IOException {
    assertThat(Pages.blocks("graphs.md", "yaml"))
        .hasSize(2)
        .allSatisfy(text ->
            assertThat(
                    Trainer.of(Graphs.network(text), settings).learner().network().parameterCount())
                .isPositive());
    Map.of("receiver", 1098, "conditioned", 112)
        .forEach((name, parameters) -> {
          Network network =
              Network.of(ModelFiles.read(ROOT.resolve("tools/examples/" + name + ".yaml")));
          assertThat(Trainer.of(network, settings).learner().network().parameterCount())
              .isEqualTo((long) parameters);
        });
  }

  @Test
  void composesTrainsAndStreams() {
    Tensor x = Graphs.complex(1, 3, 1, 24);
    Tensor y = Graphs.complex(2, 3, 1, 24);
    Tensor levels = Graphs.real(3, 3, 2);
    Tensor labels = Tensor.integers(Shape.of(3), 0, 1, 2);
    Tensor one = levels.slice(0, 0, 1);
    Tensor block = x.slice(0, 0, 1);

    Value signal = Model.input("signal", complex(1, 256));
    Value level = Model.input("level", real(2));
    Value taps = signal.then(conv(4, 5)).as("taps");
    Value mixed = taps.times(level.then(dense(4), tanh())).then(conv(4, 3));
    Value wave = Value.concat(mixed.thenReusing(mixed), signal).then(conv(1, 1)).as("wave");
    Value kind = mixed.then(pool(mean()), modulus(), dense(3)).as("kind");
    Model model =
        Model.of(List.of(signal, level), List.of(wave, kind))
            .withTrain(losses().of("wave", mse()).of("kind", crossEntropy(), 0.1), epochs(1));

    Map<String, Tensor> inputs = Map.of("signal", x, "level", levels);
    Network trained =
        Trainer.of(Network.of(model), settings)
            .fit(Examples.of(inputs, Map.of("wave", y, "kind", labels)));
    Map<String, Tensor> outputs = trained.predictor(settings).predict(inputs);
    Predictor filter = trained.withOutputs("wave").predictor(settings).given(Map.of("level", one));
    SignalStream stream = filter.stream();
    Tensor early = stream.push(block);

    Graphs.assertClose(
        Tensor.concat(2, List.of(early, stream.finish())),
        Objects.requireNonNull(outputs.get("wave")).slice(0, 0, 1),
        1e-12);
  }

  @Test
  void learnsTheWienerGainFromGeneratedExamples() {
    Dataset simulated =
        Dataset.generated(
            64,
            (random, count) -> {
              Tensor sent = Tensor.generateReal(Shape.of(count, 1), _ -> random.nextGaussian());
              Tensor noisy =
                  Tensor.generateReal(sent.shape(), at -> sent.re(at) + random.nextGaussian());
              return Examples.of(noisy, sent);
            });

    Model model =
        Model.of(real(1), dense(1).bias(false)).withTrain(Train.sgd(0.1).cosine(), epochs(100));
    Network trained = Trainer.of(Network.of(model), settings).fit(simulated);
    assertThat(Objects.requireNonNull(trained.weights().get("0.weight")).re(0))
        .isCloseTo(0.5, within(0.03));
  }
}
