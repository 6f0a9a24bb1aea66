package dev.argand.integration;

import static dev.argand.integration.OutsideMaven.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds the example applications with Maven, and runs them as docs/getting-started.md says. */
class ApplicationIT {
  private static final List<String> JAVA =
      List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString());
  private static final String MODULE_PATH = "-p target/lib -m com.example.programs/com.example.";
  private static final String BARE_CLASS_PATH = "-cp target/lib/* com.example.";
  private static final String CLASS_PATH = "--add-modules jdk.incubator.vector " + BARE_CLASS_PATH;

  private static OutsideMaven maven;
  private static Path programs;

  @BeforeAll
  static void build(@TempDir Path folder) throws IOException, InterruptedException {
    maven = new OutsideMaven(folder.resolve("repository"));
    programs = OutsideMaven.copy("tools/examples/java", folder);
    maven.run(programs, "package");
  }

  /** The lines on both streams, but for the JVM's own about the incubator. */
  private static List<String> lines(String output) {
    return output.lines().filter(line -> !line.startsWith("WARNING: Using incubator")).toList();
  }

  private static List<String> run(String arguments) throws IOException, InterruptedException {
    return lines(execute(programs, JAVA, arguments.split(" ")));
  }

  private static double figure(String name, String line) {
    assertThat(line).startsWith(name + " ");
    return Double.parseDouble(line.substring(name.length()));
  }

  @ParameterizedTest
  @ValueSource(strings = {MODULE_PATH, CLASS_PATH})
  void theClassifierLearnsAndOnlyItPrints(String path) throws IOException, InterruptedException {
    List<String> lines = run(path + "Classifier");
    assertThat(lines).hasSize(2).endsWith("class [lower]");
    assertThat(figure("accuracy", lines.getFirst())).isGreaterThan(0.97);
  }

  @Test
  void theSlowBackendIsAnnouncedWithoutALoggingProvider() throws IOException, InterruptedException {
    assertThat(run(BARE_CLASS_PATH + "Classifier"))
        .anyMatch(line -> line.contains("using the scalar backend"))
        .endsWith("class [lower]");
  }

  @Test
  void aLoggingProviderHearsWhyTheBackendIsSlow() throws IOException, InterruptedException {
    Path jars = OutsideMaven.ROOT.resolve("tools/cli/target/lib");
    String path = "target/lib/*" + File.pathSeparator + jars + "/*";
    assertThat(execute(programs, JAVA, "-cp", path, "com.example.StreamingFilter"))
        .contains("using the scalar backend", "jdk.incubator.vector");
  }

  @Test
  void theFilterCancelsTheEcho() throws IOException, InterruptedException {
    List<String> lines = run(MODULE_PATH + "StreamingFilter");
    assertThat(lines).hasSize(2).startsWith("latency 0");
    assertThat(figure("error", lines.getLast())).isLessThan(0.01);
  }

  @Test
  void theLoopFits() throws IOException, InterruptedException {
    List<String> lines = run(CLASS_PATH + "TrainingLoop");
    assertThat(lines).hasSize(1);
    assertThat(figure("nmse", lines.getFirst())).isLessThan(-20);
  }

  @Test
  void theManualQuotesTheseProjects() throws IOException {
    String page = Files.readString(OutsideMaven.ROOT.resolve("docs/getting-started.md"));
    String sources =
        Files.readString(programs.resolve("pom.xml"))
            + Files.readString(programs.resolve("src/main/java/com/example/Tutorial.java"));
    assertThat(Pattern.compile("(?s)```(?:java|xml)\n(.*?)```").matcher(page).results())
        .hasSizeGreaterThan(5)
        .allSatisfy(block -> assertThat(sources).containsIgnoringWhitespaces(block.group(1)));
    assertThat(page.replace("\"", "")).contains(MODULE_PATH, CLASS_PATH);
  }

  @Test
  void anInferenceImageHoldsLittleAndPredicts(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path project = OutsideMaven.copy("tools/examples/inference", folder);
    maven.run(project, "package");
    String model = "{input: {shape: [1], type: complex}, layers: [{dense: 1}, split-relu]}";
    SavedModels.save(
        Network.of(ModelFiles.parse(model))
            .withWeights(
                Map.of(
                    "0.weight", Tensor.interleaved(Shape.of(1, 1), 0, 2),
                    "0.bias", Tensor.interleaved(Shape.of(1), 1, 0))),
        project.resolve("m.safetensors"));
    execute(project, List.of("./link", "m.safetensors", "0", "0"));

    assertThat(execute(project, List.of("target/image/bin/java", "--list-modules")))
        .contains("dev.argand.store", "dev.argand.plugin.vector")
        .doesNotContain("argand.cli", "argand.train", "argand.io", "argand.theory", "desktop");
    // -Xshare:on fails where there is no start-up cache to use.
    String predict =
        "-i target/image/bin/java -Xshare:on -m com.example.inference/com.example.Predict";
    String output = execute(project, List.of("env"), (predict + " m.safetensors 3 -1").split(" "));
    assertThat(lines(output)).hasSize(1);
    String[] parts = lines(output).getFirst().replaceAll("[\\[\\]]", "").split(",");
    assertThat(Arrays.stream(parts).mapToDouble(Double::parseDouble).toArray())
        .as("2i (3 - i) + 1")
        .containsExactly(new double[] {3, 6}, within(1e-6));
  }
}
