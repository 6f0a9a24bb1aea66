package dev.argand.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.argand.core.Complex;
import dev.argand.core.IfExists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.data.Examples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainJobTest {
  private static final String FILTER =
      "input: {shape: [1, 32], type: complex}\nlayers: [conv: {channels: 1, kernel: 3}]\n";

  @TempDir Path folder;

  private final Tensor signal = noise(600);
  private final DataSource identity = DataSource.of(Examples.of(signal, signal));

  private static Tensor noise(int length) {
    Random random = new Random(1);
    return Tensor.generateComplex(
        Shape.of(length), _ -> new Complex(random.nextGaussian(), random.nextGaussian()));
  }

  private TrainJob job(String train, DataSource data, String out) {
    Network network = Network.of(ModelFiles.parse(FILTER + "train: {" + train + "}"));
    return TrainJob.of(network, data, folder.resolve(out)).runningWith(Heard.EXACT);
  }

  private TrainJob job(String out) {
    return job("epochs: 2, batch: 4", identity, out);
  }

  @Test
  void earlierFilesAreKeptUnlessTheyAreToBeOverwritten() throws IOException {
    Files.writeString(folder.resolve("m"), "a model");
    Path page = Files.writeString(folder.resolve("page"), "a thesis");
    Heard heard = new Heard();

    job("m").reportingTo(page).telling(heard).run();

    assertThat(folder.resolve("m.~1~")).hasContent("a model");
    assertThat(folder.resolve("page.~1~")).hasContent("a thesis");
    assertThat(heard.lines).filteredOn(line -> line.contains(".~1~")).hasSize(2);

    job("epochs: 1", identity, "m").reportingTo(page).ifExists(IfExists.OVERWRITE).run();
    assertThat(folder.toFile().list()).containsOnly("m", "page", "m.~1~", "page.~1~");
  }

  @Test
  void examplesInMemoryAreAlignedOnRequestAndThenScoredSo() {
    Examples late = Examples.of(signal.slice(0, 50, 600), signal.slice(0, 0, 550));
    DataSource data = DataSource.of(late);
    assertThatThrownBy(() -> job("epochs: 1", data, "m").run()).hasMessageContaining("by 50");

    Network trained = job("optimizer: lbfgs", data.aligning(Align.CORRECT), "m").run().network();

    assertThat((double) EvalJob.of(trained, data).runningWith(Heard.EXACT).run().get("nmse_db"))
        .isLessThan(-30);
  }

  @Test
  void aSecondRunIntoOneFileIsRefusedWhileTheFirstGoesOn() {
    Heard second =
        new Heard(
            1,
            () -> assertThatThrownBy(() -> job("./m").run()).hasMessageContaining("another run"));

    job("m").telling(second).run();

    assertThat(folder.toFile().list()).containsOnly("m");
  }

  @Test
  void anInterruptedThreadLeavesACheckpointThatEndsInTheSameBits() {
    job("whole").run();

    Heard interrupting = new Heard(3, () -> Thread.currentThread().interrupt());
    Throwable thrown = catchThrowable(() -> job("m").telling(interrupting).run());
    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown).isInstanceOf(CancellationException.class);
    assertThat(folder.toFile().list()).containsOnly("whole", "m.checkpoint");

    Heard heard = new Heard();
    job("m").resuming().telling(heard).run();
    assertThat(heard.lines).anyMatch(line -> line.startsWith("Resuming after step 3 "));
    assertThat(folder.resolve("m")).hasSameBinaryContentAs(folder.resolve("whole"));
  }

  @Test
  void aFinishedRunSurvivesAFailedSave() throws IOException {
    job("whole").run();
    Heard blocking = new Heard(1, () -> Files.createDirectory(folder.resolve("m")));

    String message = catchThrowable(() -> job("m").telling(blocking).run()).getMessage();

    Path spare = Path.of(message.replaceFirst(".*The model is in ", ""));
    assertThat(spare).hasSameBinaryContentAs(folder.resolve("whole"));
    Files.delete(spare);

    Files.delete(folder.resolve("m"));
    Heard heard = new Heard();
    job("m").resuming().telling(heard).run();
    assertThat(heard.lines).contains("This model had finished training.");
    assertThat(folder.resolve("m")).hasSameBinaryContentAs(folder.resolve("whole"));
  }
}
