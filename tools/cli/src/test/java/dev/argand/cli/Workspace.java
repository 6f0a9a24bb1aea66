package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A folder in which commands run. In a command, {@code @name} is a file of that folder. */
abstract class Workspace {
  static final Path ROOT = Path.of(System.getProperty("argand.root"));

  /** A filter of three taps, which least squares fits exactly. */
  static final String FILTER =
      """
      input: {shape: [1, 32], type: complex}
      layers: [conv: {channels: 1, kernel: 3, bias: false}]
      train: {optimizer: lbfgs, epochs: 30}
      """;

  @TempDir Path folder;

  record Run(int status, String out, String err) {
    JsonNode json() {
      return JsonMapper.shared().readTree(out);
    }

    double figure(String name) {
      return json().get(name).asDouble();
    }
  }

  List<String> words(String command) {
    List<String> words = new ArrayList<>();
    for (String word : command.split(" +", -1)) {
      words.add(word.replaceFirst("^(\\w+=)?@", "$1" + Matcher.quoteReplacement(folder + "/")));
    }
    if (command.matches("(train|predict|eval|bench|demo)\\b.*") && !command.contains("--backend")) {
      words.addAll(List.of("--backend", "scalar"));
    }
    return words;
  }

  Run run(String command) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(new PrintWriter(out), new PrintWriter(err), words(command).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  Run succeed(String command) {
    Run run = run(command);
    assertThat(run.status).as(run.err).isZero();
    return run;
  }

  /** The message of a command that must be refused. */
  String refusal(String command) {
    Run run = run(command);
    assertThat(run.status).as(run.err).isEqualTo(2);
    assertThat(run.out).isEmpty();
    assertThat(run.err).doesNotContain("\tat ");
    return run.err;
  }

  /** Starts a command in a JVM of its own, on the module path, as the launcher does. */
  Process start(String command, String... options) throws IOException {
    List<String> modules = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.matches(
          "|.*(test-classes|listenablefuture|junit|assertj|byte-buddy|opentest|surefire).*")) {
        modules.add(entry);
      }
    }
    List<String> all = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    all.add("@" + ROOT.resolve("tools/cli/jvm.options"));
    all.addAll(Arrays.asList(options));
    all.addAll(
        List.of(
            "-p",
            String.join(File.pathSeparator, modules),
            "-m",
            "dev.argand.cli/dev.argand.cli.Main"));
    all.addAll(words(command));
    return new ProcessBuilder(all)
        .redirectOutput(file("stdout").toFile())
        .redirectError(file("stderr").toFile())
        .start();
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  void write(String name, String text) {
    try {
      Files.writeString(file(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(String name, Tensor values) {
    write(name, DataArray.of(values));
  }

  void write(String name, DataArray values) {
    DataFiles.write(file(name), Contents.array(values));
  }

  Tensor read(String name) {
    return DataFiles.read(file(name).toString()).values().read();
  }

  static Tensor noise(long seed, int... shape) {
    Random random = new Random(seed);
    return Tensor.generateComplex(
        Shape.of(shape), _ -> new Complex(random.nextGaussian(), random.nextGaussian()));
  }

  /** y(n) = 2i · x(n) + x(n − 1) / 2. */
  static Tensor filtered(Tensor x) {
    return Tensor.generateComplex(
        x.shape(),
        at ->
            x.get(at)
                .times(new Complex(0, 2))
                .plus(at == 0 ? new Complex(0, 0) : x.get(at - 1).times(0.5)));
  }

  static void assertClose(Tensor found, Tensor expected) {
    assertThat(found.shape()).isEqualTo(expected.shape());
    assertThat(found.toDoubles())
        .containsExactly(expected.toDoubles(), org.assertj.core.data.Offset.offset(2e-3));
  }
}
