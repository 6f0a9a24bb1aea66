package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.Location;
import dev.argand.io.dataset.FileDataset;
import dev.argand.io.dataset.FilePredictor;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluator;
import dev.argand.train.Linearization;
import dev.argand.train.Predistortion;
import dev.argand.train.Trainer;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.data.Examples;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Data that are read from disk in parts give what they give when held whole. */
class PartsFromDiskTest extends Workspace {
  private static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE);
  private static final ReadOptions TIGHT =
      new ReadOptions(Optional.empty(), Optional.empty(), OptionalInt.empty(), Align.IGNORE, 3072);
  private static final String ZEROS = "conv: {channels: 1, kernel: 6}";
  private static final String RING = "conv: {channels: 1, kernel: 5, padding: circular}";
  private static final String STRIDED =
      "conv: {channels: 1, kernel: 3, stride: 2, padding: circular}, upsample: 2, " + ZEROS;

  private static Network network(String layers, String train) {
    return Network.of(
        ModelFiles.parse(
            "{input: {shape: [1, 16], type: complex}, layers: [%s], train: {%s}}"
                .formatted(layers, train)));
  }

  private List<Location> saved(String name, Tensor values) {
    write(name, values);
    return List.of(new Location(file(name), ""));
  }

  private FileDataset parts(Network network, Tensor x, Tensor y) {
    FileDataset parts =
        FileDataset.open(network, saved("x.npy", x), saved("y.npy", y).getFirst(), TIGHT);
    assertThat(parts.parts()).isGreaterThan(5);
    return parts;
  }

  private static double firstLoss(Trainer trainer, Dataset data) {
    return trainer.start(data).step();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ZEROS + "| 61 | 16",
        ZEROS + "| 1003 | 1",
        RING + "| 1003 | 1",
        ZEROS + ", " + RING + ", " + ZEROS + "| 1003 | 1",
        STRIDED + "| 1002 | 1",
        "gru: 1 | 1003 | 1"
      })
  void inTrainingAndScoring(String layers, int rows, int columns) {
    Network network = network(layers, "batch: 1000");
    Tensor x = noise(1, rows, columns);
    Tensor y = noise(2, rows, columns);
    FileDataset parts = parts(network, x, y);
    Evaluation whole = Evaluator.of(network.predictor(EXACT)).evaluate(x, y);
    Evaluation pieced = Evaluator.of(network.predictor(EXACT)).evaluate(parts);

    assertThat(pieced.loss()).isCloseTo(whole.loss(), within(1e-12));
    assertThat(pieced.metric("relative-l2")).isCloseTo(whole.metric("relative-l2"), within(1e-12));
    assertThat(firstLoss(Trainer.of(network, EXACT), parts)).isCloseTo(whole.loss(), within(1e-12));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ZEROS + "| 61 | 16",
        ZEROS + "| 1003 | 1",
        ZEROS + ", " + RING + ", " + ZEROS + "| 1003 | 1",
        "crop: {margin: 3}, " + RING + "| 1003 | 1",
        STRIDED + "| 1003 | 1"
      })
  void inPrediction(String layers, int rows, int columns) {
    Network network = network(layers, "");
    Predictor predictor = network.predictor(EXACT);
    Tensor x = noise(1, rows, columns);
    FilePredictor files = new FilePredictor(predictor, FilePredictor.Result.OUTPUTS, TIGHT);
    Tensor pieced =
        files.predict(files.open(saved("x.npy", x)).values(), false).contents().values().read();

    assertThat(pieced.toDoubles()).containsExactly(predictor.predict(x).toDoubles(), within(1e-12));
  }

  @ParameterizedTest
  @ValueSource(strings = {ZEROS, RING})
  void throughAnAmplifier(String layers) {
    Network predistorter = network(ZEROS, "batch: 1000");
    Predistortion chain = new Predistortion(network(layers, ""), 1, 2);
    Tensor x = noise(1, 1003);
    FileDataset parts = parts(predistorter, x, x);
    Trainer trainer = Trainer.of(predistorter, EXACT).through(chain);
    Predictor predictor = predistorter.predictor(EXACT);

    assertThat(parts.parts()).isGreaterThan(5);
    assertThat(firstLoss(trainer, parts))
        .isCloseTo(firstLoss(trainer, Examples.of(x, x)), within(1e-12));
    assertThat(
            Linearization.of(predictor, chain, parts, OptionalDouble.empty())
                .predistorted()
                .evmDb())
        .isCloseTo(
            Linearization.of(predictor, chain, Examples.of(x, x), OptionalDouble.empty())
                .predistorted()
                .evmDb(),
            within(1e-10));
  }

  @Test
  void inSegments() {
    Network network = network(ZEROS, "batch: 1000, segment: 50");
    Tensor x = noise(1, 1000);
    Tensor y = noise(2, 1000);
    assertThat(firstLoss(Trainer.of(network, EXACT), parts(network, x, y)))
        .isCloseTo(
            Evaluator.of(network.predictor(EXACT)).inSegmentsOf(50).evaluate(x, y).loss(),
            within(1e-12));
  }
}
