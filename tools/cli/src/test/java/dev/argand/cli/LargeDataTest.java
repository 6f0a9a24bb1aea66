package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.io.DataFiles;
import dev.argand.store.SavedModels;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LargeDataTest extends Workspace {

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
