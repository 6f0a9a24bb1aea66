package dev.argand.integration;

import static dev.argand.integration.OutsideMaven.ROOT;
import static dev.argand.integration.OutsideMaven.execute;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.argand.core.Precision;
import dev.argand.nn.Network;
import dev.argand.onnx.OnnxExport;
import dev.argand.store.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the page on Python, and ONNX's own checker. */
class PythonIT {
  private static final String PYTHON = System.getenv().getOrDefault("ARGAND_PYTHON", "");
  private static final String CHECKER =
      """
      import glob, onnx
      for file in glob.glob("*.onnx"):
          print(file, flush=True)
          onnx.checker.check_model(file, full_check=True)
          assert [each.domain for each in onnx.load(file).opset_import] == [""]
      """;

  @TempDir private Path work;

  @BeforeEach
  void needsPython() {
    assumeTrue(
        !PYTHON.isEmpty(),
        "ARGAND_PYTHON names no Python with numpy, onnx, onnxruntime and jpype1; .ci/run installs one");
  }

  private String python(String program) throws IOException, InterruptedException {
    return execute(work, List.of(PYTHON, "-c", program));
  }

  private static String code(String language, String text) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(text)
        .results()
        .map(block -> block.group(1))
        .collect(joining("\n"));
  }

  @Test
  void thePageTrainsThroughJpypeAndPredictsInOnnxRuntime()
      throws IOException, InterruptedException {
    String page = Files.readString(ROOT.resolve("docs/python.md"));
    int second = page.indexOf("\n## ONNX Runtime");
    Files.writeString(work.resolve("filter.yaml"), code("yaml", page));
    Path checkout = Files.createSymbolicLink(work.resolve("argand"), ROOT);
    python(code("python", page.substring(0, second)));
    Files.delete(checkout);
    // The image's command line, so that its copy of protobuf is tried too.
    for (String command : code("sh", page).lines().toList()) {
      execute(work, List.of("sh", "-c", "\"$0\"/" + command, ImageIT.BUILT + "/bin"));
    }
    assertThat(python(code("python", page.substring(second)) + "print(len(streamed), delay)"))
        .contains("4093 3");
  }

  @Test
  void everyExampleCaseAndWorkloadPassesTheChecker() throws IOException, InterruptedException {
    for (String folder : List.of("examples", "bench/models/cases", "bench/models/workloads")) {
      try (Stream<Path> files = Files.list(ROOT.resolve("tools").resolve(folder))) {
        for (Path file : files.filter(each -> each.toString().endsWith(".yaml")).toList()) {
          OnnxExport.of(Network.of(ModelFiles.read(file)))
              .write(work.resolve(folder.replace('/', '-') + file.getFileName() + ".onnx"));
        }
      }
    }
    OnnxExport stream =
        OnnxExport.of(
                Network.of(
                    ModelFiles.parse(
                        "{input: {shape: [1, 8], type: complex}, layers: [conv: {channels: 2, kernel: 3}, gru: 2]}")))
            .streaming();
    stream.write(work.resolve("stream.onnx"));
    stream.withPrecision(Precision.DOUBLE).write(work.resolve("double.onnx"));
    assertThat(python(CHECKER).lines()).hasSizeGreaterThan(35);
  }
}
