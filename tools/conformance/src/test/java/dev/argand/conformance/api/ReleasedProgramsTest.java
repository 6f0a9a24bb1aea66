package dev.argand.conformance.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.assertj.core.api.Assertions.within;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs the programs and plugins of the first release's manual and examples. Their
 * copies under {@code released} are never edited.
 */
class ReleasedProgramsTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final Path PYTORCH_WEIGHTS =
      Path.of(
          System.getProperty("argand.root"),
          "modules/store/src/test/resources/pytorch.safetensors");

  @TempDir Path folder;

  @Test
  void theyCompileAndRunUnchanged() throws IOException, InterruptedException {
    compile();
    Files.copy(PYTORCH_WEIGHTS, folder.resolve("w.safetensors"));
    List<String> lines = run();
    assertThat(lines)
        .contains("class [lower]", "latency 0", "latency 2", "resumed 6", "sensitivity [2, 1, 16]");
    assertThat(figure(lines, "accuracy")).isGreaterThan(0.97);
    assertThat(figure(lines, "error")).isLessThan(0.01);
    assertThat(figure(lines, "nmse")).isLessThan(-20);
    assertThat(figure(lines, "predicted")).isCloseTo(0.25, within(0.05));
    assertThat(figure(lines, "inverted")).isCloseTo(0, within(1e-5));
    assertThat(figure(lines, "imported")).isCloseTo(-0.3, within(1e-6));
    assertThat(figure(lines, "plugins"))
        .as("halfway from swish(0) to swish(1)")
        .isCloseTo(0.25, within(1e-6));
  }

  private void compile() throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", CLASS_PATH, "-d", folder.toString()));
    try (Stream<Path> sources = Files.list(Path.of("src/test/resources/released"))) {
      sources.map(Path::toString).forEach(arguments::add);
    }
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages, true);
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(out, out, arguments.toArray(String[]::new));
    assertThat(status).as("%s", messages).isZero();
  }

  /** In a process of their own, since they print and write to the working directory. */
  private List<String> run() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = CLASS_PATH + File.pathSeparator + folder;
    Path log = folder.resolve("output.log");
    Process process =
        new ProcessBuilder(java, "-cp", classes, "com.example.Pages")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    assertThat(process.waitFor()).as(() -> contentOf(log.toFile())).isZero();
    return Files.readAllLines(log);
  }

  private static double figure(List<String> lines, String name) {
    String line =
        lines.stream().filter(each -> each.startsWith(name + " ")).findFirst().orElseThrow();
    return Double.parseDouble(line.substring(name.length()));
  }
}
