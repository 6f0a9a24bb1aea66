package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ResumeTest extends Workspace {
  private static final String TRAIN =
      "train @m.yaml --input @x.npy --target @y.npy --out @m.safetensors --threads 1";
  private static final String CHECKPOINT = "m.safetensors.checkpoint";

  @BeforeEach
  void files() {
    write(
        "m.yaml",
        "input: {shape: [4], type: complex}\nlayers: [dense: {units: 8}, modrelu, dense: {units: 1}]\ntrain: {epochs: 150, batch: 7, schedule: cosine}");
    write("x.npy", noise(1, 50, 4));
    write("y.npy", noise(2, 50, 1));
  }

  /** Starts a JVM whose steps are slow, and returns once the sign shows that it is training. */
  private Process training(String options, Callable<Boolean> sign) throws Exception {
    Process process =
        start(
            TRAIN + options,
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=exclude,dev.argand.plugin.scalar.*::*");
    while (process.isAlive() && !sign.call()) {
      Thread.sleep(5);
    }
    return process;
  }

  @Test
  @Timeout(180)
  void aKilledAndThenInterruptedRunEndsWithTheSameBits() throws Exception {
    succeed(TRAIN.replace("@m.safetensors", "@whole.safetensors"));

    training(" --checkpoint-every 0.01", () -> Files.exists(file(CHECKPOINT)))
        .destroyForcibly()
        .waitFor();
    byte[] first = Files.readAllBytes(file(CHECKPOINT));
    Process second =
        training(" --resume", () -> Files.readString(file("stderr")).contains("Resuming"));
    second.destroy();
    second.waitFor();
    assertThat(file("stderr")).content().contains("Interrupted");
    assertThat(Files.readAllBytes(file(CHECKPOINT))).isNotEqualTo(first);
    assertThat(file("m.safetensors")).doesNotExist();

    assertThat(refusal(TRAIN + " --resume --learning-rate 0.5"))
        .contains("other layers or settings");
    assertThat(succeed(TRAIN + " --resume").err()).contains("Resuming after step");
    assertThat(file("m.safetensors")).hasSameBinaryContentAs(file("whole.safetensors"));
    assertThat(folder.toFile().list()).noneMatch(name -> name.contains("checkpoint"));
  }

  @Test
  void aNewRunKeepsTheCheckpointOfAnEarlierOne() throws IOException {
    write(CHECKPOINT, "hours of work");
    assertThat(refusal(TRAIN + " --resume")).contains(CHECKPOINT);
    succeed(TRAIN + " --epochs 1");
    assertThat(Files.readString(file(CHECKPOINT + ".1"))).isEqualTo("hours of work");
  }
}
