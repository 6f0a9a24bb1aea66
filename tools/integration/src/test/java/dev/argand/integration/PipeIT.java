package dev.argand.integration;

import static dev.argand.integration.OutsideMaven.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.argand.io.DataFiles;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The image's command between other programs. */
class PipeIT {
  private static final String MODEL =
      """
      input: {shape: [1, 64], type: complex}
      layers: [conv: {channels: 4, kernel: 9}, softsign, gru: 4, conv: {channels: 1, kernel: 3}]
      """;
  private static final String PREDICT = "argand predict model.safetensors ";

  @TempDir private Path work;

  @BeforeEach
  void saveTheModel() {
    SavedModels.save(Network.of(ModelFiles.parse(MODEL)), work.resolve("model.safetensors"));
  }

  private String shell(String script) throws IOException, InterruptedException {
    String bin = ImageIT.BUILT.resolve("bin").toString();
    return execute(work, List.of("bash", "-e", "-c", "PATH=$0:$PATH\n" + script, bin));
  }

  private float[] read(String name) {
    return DataFiles.read(work.resolve(name).toString()).values().read().toFloats();
  }

  @Test
  void theCommandsOfThePageGiveTheFilesResult() throws IOException, InterruptedException {
    byte[] received = new byte[200_000];
    new Random(1).nextBytes(received);
    Files.write(work.resolve("received.cu8"), received);
    String page = Files.readString(OutsideMaven.ROOT.resolve("docs/streams.md"));

    shell(page.replaceFirst("(?s).*?```sh\n(.*?)```.*", "$1"));

    shell(PREDICT + "--input received.cu8 --out whole.npy");
    float[] whole = read("whole.npy");
    assertThat(read("clean.cf32")).containsExactly(whole, within(1e-5f));
    assertThat(read("clean.npy")).containsExactly(whole, within(1e-5f));
    assertThat(read("start.ci16")).containsExactly(Arrays.copyOf(whole, 2000), within(3e-5f));
  }

  @Test
  void aClosedReaderEndsAnEndlessSignalQuietly() throws IOException, InterruptedException {
    String script =
        "--input -:ci16 --out -:ci16 </dev/zero | head -c 100 >start; echo ${PIPESTATUS[0]}";
    assertThat(shell(PREDICT + script).strip()).isEqualTo("0");
  }

  @Test
  void aTerminalGetsNoSamples() throws IOException, InterruptedException {
    assumeTrue(
        shell("script --version || true").contains("util-linux"), "needs util-linux's script");
    String command = PREDICT + "--input -:ci16 --out -:ci16 </dev/null";
    assertThat(shell("script -qc '" + command + "' /dev/null </dev/null"))
        .contains("error: the output is a terminal");
  }

  @Test
  void aFlowGraphOfGnuRadioRunsThroughIt() throws IOException, InterruptedException {
    String python = System.getenv().getOrDefault("GNURADIO_PYTHON", "python3");
    assumeTrue(
        shell("'" + python + "' -c 'import gnuradio.blocks' && echo found || true")
            .endsWith("found\n"),
        "GNU Radio is not installed; .ci/run installs it, or set GNURADIO_PYTHON to a Python that has it");
    Path graph = Path.of("src/test/resources/flowgraph.py").toAbsolutePath();

    shell(
        """
        mkfifo to-model from-model
        timeout 90 %s --input to-model:cf32_le --out from-model:cf32_le &
        timeout 90 '%s' '%s'
        wait $!
        %s --input sent.cf32 --out whole.npy
        """
            .formatted(PREDICT, python, graph, PREDICT));

    assertThat(read("received.cf32"))
        .hasSize(400_000)
        .containsExactly(read("whole.npy"), within(1e-5f));
  }
}
