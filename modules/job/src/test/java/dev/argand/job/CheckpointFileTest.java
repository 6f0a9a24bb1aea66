package dev.argand.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.store.safetensors.Safetensors;
import dev.argand.train.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointFileTest {
  /** Written by release 0.1.0 when it was interrupted. These files are never rewritten. */
  private static final Path RELEASED = Path.of("src/test/resources/released");

  /** The loss with which that release ended the same run. */
  private static final double RELEASED_LOSS = 0.04282464553238318;

  @TempDir Path folder;

  @Test
  void aCheckpointOfTheFirstReleaseResumesToThatReleasesResult() throws IOException {
    Files.copy(RELEASED.resolve("model.safetensors.checkpoint"), folder.resolve("m.checkpoint"));
    Heard heard = new Heard();

    TrainJob.Result result = releasedJob().telling(heard).run();

    assertThat(heard.lines).contains("Resuming after step 2553 of 3200.");
    assertThat(result.history().getLast().loss()).isCloseTo(RELEASED_LOSS, within(1e-9));
  }

  private TrainJob releasedJob() {
    DataSource data =
        DataSource.files(
            RELEASED.resolve("x.npy").toString(), RELEASED.resolve("y.npy").toString());
    return TrainJob.of(Networks.open(RELEASED.resolve("model.yaml")), data, folder.resolve("m"))
        .runningWith(Heard.EXACT)
        .resuming();
  }

  @Test
  void everyFlippedBitOfTheNumbersIsRefused() throws IOException {
    Path file = folder.resolve("c");
    CheckpointFile.write(new Checkpoint(Map.of("w", Tensor.real(Shape.of(2), 1.5, -2.0))), file);
    assertThat(CheckpointFile.read(file).tensors().get("w").toDoubles()).containsExactly(1.5, -2);

    byte[] sound = Files.readAllBytes(file);
    for (int bit = 0; bit < 2 * Double.SIZE; bit++) {
      byte[] damaged = sound.clone();
      damaged[sound.length - 1 - bit / 8] ^= (byte) (1 << (bit % 8));
      Files.write(file, damaged);
      assertThatThrownBy(() -> CheckpointFile.read(file)).hasMessageContaining("checksum");
    }
  }

  @Test
  void aNewerCheckpointOrAnotherFileIsRefusedAsSuch() {
    Path file = folder.resolve("c");
    new Safetensors(Map.of(), Map.of("checkpoint.format", "3")).write(file);
    assertThatThrownBy(() -> CheckpointFile.read(file)).hasMessageContaining("newer release");
    new Safetensors(Map.of(), Map.of()).write(file);
    assertThatThrownBy(() -> CheckpointFile.read(file)).hasMessageContaining("not a checkpoint");
  }

  @Test
  void aCheckpointReplacesOnlyACheckpoint() throws IOException {
    Path file = Files.writeString(folder.resolve("c"), "notes");
    CheckpointFile.write(new Checkpoint(Map.of("w", Tensor.real(Shape.of(1), 1.0))), file);
    CheckpointFile.write(new Checkpoint(Map.of("w", Tensor.real(Shape.of(1), 2.0))), file);

    assertThat(folder.resolve("c.~1~")).hasContent("notes");
    assertThat(folder.resolve("c.~2~")).doesNotExist();
  }
}
