package dev.argand.conformance.standardlayers;

import static dev.argand.nn.Layers.quantize;
import static dev.argand.train.Train.adam;
import static dev.argand.train.Train.epochs;
import static dev.argand.train.Train.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.SignalStream;
import dev.argand.nn.Trace.Mode;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import dev.argand.testkit.Probe;
import dev.argand.train.Evaluator;
import dev.argand.train.Learner;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Examples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fixed point from Java, with the examples of docs/fixed-point.md. */
class FixedPointTest {
  private static final Registry REGISTRY = Registry.load().with(new Gain());
  private static final Tensor SIGNAL = noise(96);

  private final RunSettings settings =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE).withThreads(1);

  @TempDir Path folder;

  /** A third party's layer, which knows nothing of fixed point. */
  static final class Gain extends AbstractPlugin implements Layer {
    Gain() {
      super("gain", "A learned factor");
    }

    @Override
    public Node apply(LayerContext context, Node x) {
      Initializer start = (shape, _, _) -> Tensor.generateReal(shape, _ -> 0.3);
      return x.times(context.parameter("factor", Shape.of(1, 1), Domain.REAL, start));
    }
  }

  private static Tensor noise(int... shape) {
    Random random = new Random(1);
    return Tensor.generateComplex(
        Shape.of(shape), _ -> new Complex(random.nextGaussian(), random.nextGaussian()));
  }

  private static Tensor times(double gain) {
    return Tensor.generateComplex(SIGNAL.shape(), at -> SIGNAL.get(at).times(gain));
  }

  private static Network network(String layers, String train) {
    return network("[1, 16], type: complex", layers, train);
  }

  private static Network network(String input, String layers, String train) {
    return Network.of(
        ModelFiles.parse(
            "input: {shape: %s}\nlayers: [%s]\ntrain: {%s}".formatted(input, layers, train)),
        REGISTRY);
  }

  private double nmse(Network network, Tensor target) {
    return Evaluator.of(network.predictor(settings))
        .evaluate(SIGNAL, target)
        .metrics()
        .get("nmse_db");
  }

  @Test
  void theLayerRoundsTiesUpAndSaturatesWithAStraightThroughGradient() {
    Network network = Network.of(Model.of(InputSpec.complex(1, 4), quantize(4).fractionBits(2)));
    Tensor x = Tensor.interleaved(Shape.of(1, 1, 4), 0.1, 0.125, -0.125, -0.4, 9, 1.3, 0.6, -9);
    Tensor cotangent = Tensor.interleaved(x.shape(), 1, 2, 3, 4, 5, 6, 7, 8);

    Probe.Result result =
        new Probe(network, Mode.TRAINING, REGISTRY.backend("scalar"), Precision.DOUBLE)
            .run(x, cotangent);

    assertThat(result.output().toDoubles())
        .containsExactly(new double[] {0, 0.25, 0, -0.5, 1.75, 1.25, 0.5, -2}, within(0.0));
    assertThat(result.inputGradient().toDoubles())
        .containsExactly(new double[] {1, 2, 3, 4, 0, 6, 7, 0}, within(0.0));
  }

  @Test
  void aPluginsWeightAndOutputAreRounded() {
    Network network =
        Trainer.of(network("gain", "bits: 4, epochs: 0"), settings).fit(SIGNAL, SIGNAL);

    Map<String, SavedModels.Quantized> all = SavedModels.integers(network);
    assertThat(all).containsOnlyKeys("x.input", "0.factor", "0.output");
    // 0.3 is 4.8 sixteenths, and 9.6 thirty-seconds would not fit.
    assertThat(all.get("0.factor").fractionBits()).isEqualTo(4);
    assertThat(all.get("0.factor").integers().orElseThrow().toDoubles()).containsExactly(5);
    assertThat(
            Arrays.stream(network.predictor(settings).predict(SIGNAL).toDoubles())
                .distinct()
                .count())
        .isBetween(8L, 16L);
  }

  @Test
  void scaleBitsFitAStepToItsRange() {
    Tensor ramp = Tensor.generateReal(Shape.of(64), at -> 1.2 * at / 63);
    Network network = network("[1, 16], type: real", "quantize: 12, gain", "epochs: 0");
    SavedModels.Quantized format =
        SavedModels.integers(
                Trainer.of(network.withTrain(run().scaleBits(4)), settings).fit(ramp, ramp))
            .get("0.value");
    // A full scale of 5/4 is the least that holds 1.2; of the powers of two it would be 2.
    assertThat(format).isEqualTo(new SavedModels.Quantized(12, 13, 5, Optional.empty()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "adam, learning-rate: 2, schedule: cosine, batch: 3, epochs: 60",
        "lbfgs, epochs: 8"
      })
  void rangesFollowWeightsThatGrowAHundredfoldAndARunResumes(String optimizer) {
    Trainer trainer = Trainer.of(network("gain", "bits: 10, optimizer: " + optimizer), settings);
    Examples examples = Examples.of(SIGNAL, times(30));
    Training training = trainer.start(examples);
    training.step();
    Trainer resumed = trainer.resuming(training.checkpoint());
    Network trained = training.finish();

    assertThat(nmse(trained, times(30))).isBetween(-60.0, -40.0);
    assertThat(resumed.fit(examples).weights()).isEqualTo(trained.weights());
  }

  @Test
  void aLearnerMeasuresRangesAsItGoes() {
    Learner learner = Trainer.of(network("gain", "").withTrain(run().bits(10)), settings).learner();
    for (int step = 0; step < 130; step++) {
      learner.step(Examples.of(SIGNAL, times(30)), 2 * (1 - step / 130.0));
    }
    assertThat(nmse(learner.network(), times(30))).isBetween(-60.0, -40.0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "conv: {channels: 2, kernel: 3}, batch-norm, modrelu, dropout: 0.2, conv: {channels: 1, kernel: 1}",
        "gru: 2, conv: {channels: 1, kernel: 2}",
        "flow: {steps: 18, method: euler, layers: [gain]}"
      })
  void aTrainedModelReopensAndStreamsAsItPredicts(String layers) {
    Network trained =
        Trainer.of(network(layers, "bits: 8, epochs: 1"), settings).fit(SIGNAL, SIGNAL);
    SavedModels.save(trained, folder.resolve("m.safetensors"));
    Network reopened = SavedModels.load(folder.resolve("m.safetensors"), REGISTRY);
    SignalStream stream = reopened.predictor(settings).stream();
    Tensor row = SIGNAL.reshape(Shape.of(1, 96));

    double[] whole = trained.predictor(settings).predict(SIGNAL).toDoubles();
    List<Tensor> blocks =
        List.of(
            stream.push(row.slice(1, 0, 37)), stream.push(row.slice(1, 37, 96)), stream.finish());
    assertThat(Tensor.concat(1, blocks).toDoubles()).containsExactly(whole, within(0.0));
    double[] unrounded =
        trained.withTrain(run().bits(0)).predictor(settings).predict(SIGNAL).toDoubles();
    assertThat(whole).isNotEqualTo(unrounded).containsExactly(unrounded, within(0.5));
  }

  @Test
  void indicesAndProbabilitiesStayExact() {
    Tensor indices = Tensor.generateReal(Shape.of(40, 1), at -> at);
    Tensor labels = Tensor.generateReal(Shape.of(40), at -> at % 2);
    Network network =
        network(
            "[1], type: real",
            "embedding: {entries: 40, channels: 2}, softmax",
            "bits: 4, loss: cross-entropy, learning-rate: 0.3, epochs: 30");

    Network trained = Trainer.of(network, settings).fit(indices, labels);

    assertThat(Evaluator.of(trained.predictor(settings)).evaluate(indices, labels).metrics())
        .containsEntry("accuracy", 1.0);
    assertThat(SavedModels.integers(trained)).containsOnlyKeys("0.weight", "0.output");
  }

  @Test
  void rangesThatWereNeverMeasuredAreRefused() {
    Network network = network("gain", "");
    assertThatThrownBy(() -> network.withTrain(run().activationBits(8)).predictor(settings))
        .hasMessageContaining("x.input has not been measured");
    assertThat(network.withTrain(run().weightBits(4)).predictor(settings).predict(SIGNAL).re(0))
        .isEqualTo(SIGNAL.re(0) * 5 / 16);
  }

  @Test
  void thePagesExamplesRun() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("argand.root"), "docs/fixed-point.md"));
    Network network =
        Network.of(ModelFiles.parse(page.replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1")));
    Examples examples = Examples.of(SIGNAL, SIGNAL);

    Network rounded = Trainer.of(network.withTrain(epochs(0).bits(8)), settings).fit(examples);
    Network trained =
        Trainer.of(network.withTrain(adam(1e-3), epochs(20).bits(8)), settings).fit(examples);
    SavedModels.Quantized taps = SavedModels.integers(trained).get("1.weight");
    SavedModels.saveIntegers(trained, folder.resolve("integers.json"));

    assertThat(nmse(trained, SIGNAL)).isLessThan(nmse(rounded, SIGNAL));
    assertThat(taps.integers().orElseThrow().shape()).isEqualTo(Shape.of(1, 1, 3));
    assertThat(folder.resolve("integers.json")).content().contains("0.value", "2.value");
    assertThat(Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java"))
        .content()
        .containsIgnoringWhitespaces(page.replaceFirst("(?s).*?```java\n(.*?)```.*", "$1"));
  }
}
