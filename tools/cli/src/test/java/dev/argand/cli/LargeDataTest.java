package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.io.dataset.FileDataset;
import dev.argand.io.dataset.FilePredictor;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import dev.argand.train.Evaluator;
import dev.argand.train.data.Data;
import dev.argand.train.data.Reading;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LargeDataTest extends Workspace {
  private static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE);

  @ParameterizedTest
  @CsvSource({"false, 1003, 1", "true, 1003, 1", "false, 61, 16"})
  void partsFromDiskGiveWhatTheWholeGives(boolean periodic, int rows, int columns) {
    String model =
        "input: {shape: [1, 16], type: complex, periodic: %s}\nlayers: [conv: {channels: 1, kernel: 6}]"
            .formatted(periodic);
    Network network = Network.of(ModelFiles.parse(model));
    Predictor predictor = network.predictor(EXACT);
    Tensor x = noise(1, rows, columns);
    Tensor y = noise(2, rows, columns);
    write("x.npy", x);
    write("y.npy", y);
    List<Location> inputs = List.of(new Location(file("x.npy"), ""));
    ReadOptions tight =
        new ReadOptions(
            Optional.empty(),
            Optional.empty(),
            OptionalInt.empty(),
            ReadOptions.Align.IGNORE,
            12_288);
    FileDataset parts = FileDataset.open(network, inputs, new Location(file("y.npy"), ""), tight);
    assertThat(parts.parts()).isGreaterThan(5);
    assertThat(Evaluator.of(predictor).evaluate(parts).loss())
        .isCloseTo(Evaluator.of(predictor).evaluate(x, y).loss(), within(1e-12));

    FilePredictor files = new FilePredictor(predictor, FilePredictor.Result.OUTPUTS, tight);
    double[] whole = predictor.predict(Reading.of(network, Data.array(x)).values()).toDoubles();
    assertThat(
            files
                .predict(files.open(inputs).values(), false)
                .contents()
                .values()
                .read()
                .toDoubles())
        .containsExactly(whole, within(1e-12));
  }

  private int finish(Process process) throws InterruptedException {
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
      return process.exitValue();
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void aRecordingLargerThanTheHeapIsTrainedOnAndPredicted()
      throws IOException, InterruptedException {
    int instants = 9_000_000;
    try (RandomAccessFile file = new RandomAccessFile(file("x.f64").toFile(), "rw")) {
      file.seek(8L * (instants - 1));
      file.writeLong(Long.reverseBytes(Double.doubleToLongBits(3)));
    }
    write(
        "m.yaml",
        "input: {shape: [1, 1024], type: real}\nlayers: [conv: {channels: 1, kernel: 1, bias: false}]\ntrain: {epochs: 1, batch: 16}");
    String train =
        "train @m.yaml --input @x.f64 --target @x.f64 --out @m.safetensors --backend vector";
    assertThat(finish(start(train, "-Xmx64m"))).as(Files.readString(file("stderr"))).isZero();
    assertThat(
            finish(
                start(
                    "predict @m.safetensors --input @x.f64 --out @y.npy --backend vector",
                    "-Xmx64m")))
        .isZero();
    double weight = SavedModels.load(file("m.safetensors")).weights().get("0.weight").re(0);
    assertThat(
            DataFiles.read(file("y.npy").toString())
                .values()
                .slice(0, instants - 2, instants)
                .read()
                .toDoubles())
        .containsExactly(new double[] {0, 3 * weight}, within(1e-5));
  }

  @Test
  void whatCannotFitTheHeapIsRefusedInPlainWords() throws IOException, InterruptedException {
    write("m.yaml", "input: {shape: [4000], type: complex}\nlayers: [dense: {units: 4000}]");
    assertThat(finish(start("bench @m.yaml", "-Xmx64m"))).isEqualTo(2);
    assertThat(file("stderr")).content().contains("error: ", "MB").doesNotContain("\tat ");
  }
}
