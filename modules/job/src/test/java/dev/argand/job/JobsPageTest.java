package dev.argand.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.nn.Network;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the programs of docs/jobs.md. */
class JobsPageTest {
  private static final Path ROOT = Path.of(System.getProperty("argand.root"));
  private static final Path EXAMPLE =
      ROOT.resolve("tools/examples/java/src/main/java/com/example/Amplifier.java");

  /** a·z + b·z·|z|². */
  private static final String MODEL =
      """
      input: {shape: [1, 256], type: complex}
      layers:
        - parallel: {join: concat, branches: [[], [activation: z * abs(z)^2]]}
        - conv: {channels: 1, kernel: 1, bias: false}
      train: {optimizer: lbfgs, epochs: 15}
      """;

  @TempDir Path folder;

  @Test
  void thePageShowsTheCodeThatRuns() throws IOException {
    String code =
        Files.readString(EXAMPLE)
            + Files.readString(Path.of("src/test/java/dev/argand/job/JobsPageTest.java"));
    String page = Files.readString(ROOT.resolve("docs/jobs.md"));
    assertThat(Pattern.compile("(?s)```java\n(.*?)```").matcher(page).results())
        .hasSize(1)
        .allSatisfy(block -> assertThat(code).containsIgnoringWhitespaces(block.group(1)));
  }

  @Test
  void theAmplifiersWholeJobLinearizesALateCubicAmplifier() throws Exception {
    Files.writeString(folder.resolve("amplifier.yaml"), MODEL);
    Files.writeString(folder.resolve("predistorter.yaml"), MODEL);
    for (String split : List.of("train", "val", "test")) {
      int start = 10_000 * split.charAt(1);
      write(split + "_input.csv", at -> tones(start + at));
      write(split + "_output.csv", at -> amplified(tones(start + at - 40)));
    }

    runExample(folder.toString(), "0.25");

    Network amplifier = Networks.open(folder.resolve("amplifier.safetensors"));
    assertThat(amplifier.isAligned()).isTrue();
    assertThat(amplifier.weights().get("1.weight").toDoubles())
        .containsExactly(
            new double[] {2, 0, -0.1, 0.05}, org.assertj.core.data.Offset.offset(0.01));
    assertThat(folder.resolve("amplifier.html")).content().contains("On the validation data");
    String page = Files.readString(folder.resolve("predistorter.html"));
    assertThat(figure(page, "ACPR")).isLessThan(figure(page, "ACPR without predistortion") - 10);
    assertThat(page).contains("Spectra", "AM/AM", "predistorted");
  }

  private static double figure(String page, String name) {
    return Double.parseDouble(
        page.replaceFirst("(?s).*<dt>" + name + "</dt>\n<dd>(\\S+) dB.*", "$1"));
  }

  /** Twelve tones within a tenth of the sample rate of zero. */
  private static Complex tones(int instant) {
    Complex sum = new Complex(0, 0);
    for (double tone : new Random(1).doubles(12, -0.1, 0.1).toArray()) {
      sum = sum.plus(Complex.polar(0.12, 2 * Math.PI * tone * instant));
    }
    return sum;
  }

  private static Complex amplified(Complex z) {
    return z.times(2).plus(z.times(new Complex(-0.1, 0.05)).times(z.abs() * z.abs()));
  }

  private void write(String name, IntFunction<Complex> signal) {
    Tensor values = Tensor.generateComplex(Shape.of(2200), signal);
    DataFiles.write(folder.resolve(name), Contents.array(DataArray.of(values)));
  }

  private void runExample(String... arguments) throws Exception {
    String[] compile = {"-proc:none", "-d", folder.toString(), EXAMPLE.toString()};
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, compile))
        .isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      Class<?> program = loader.loadClass("com.example.Amplifier");
      Method main = program.getDeclaredMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(program.getConstructor().newInstance(), (Object) arguments);
    }
  }
}
