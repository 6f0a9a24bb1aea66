package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Complex;
import dev.argand.core.IfExists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.job.DataSource;
import dev.argand.job.EvalJob;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.report.Report;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import dev.argand.train.Epoch;
import dev.argand.train.Evaluator;
import dev.argand.train.data.Examples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The pages, and the examples of docs/reports.md. */
class ReportsTest extends Workspace {
  private static final Path PAGE = ROOT.resolve("docs/reports.md");

  private static Network identity(String input) {
    return Network.of(ModelFiles.parse("input: {%s}\nlayers: [activation: z]".formatted(input)));
  }

  private static Report report(Network network) {
    return Report.of("", network.predictor(RunSettings.defaults().withBackend("scalar")));
  }

  private static String pictures(String input, Tensor x, Tensor y) {
    return report(identity(input)).sampledAt(8000).pictures("", Examples.of(x, y)).html();
  }

  /** A page's text, with a space for each run of tags. */
  private String text(String name) throws IOException {
    return Files.readString(file(name)).replaceAll("(\\s*<[^>]*>\\s*)+", " ");
  }

  @Test
  void theCommandsOfThePageNameTheirDataAndCompareModels() throws IOException {
    write(
        "model.yaml",
        "input: {shape: [2], type: real}\nlayers: [dense: 2]\ntrain: {loss: cross-entropy, epochs: 2}");
    Map<String, Contents> arrays =
        Map.of(
            "x", Contents.array(DataArray.of(noise(1, 40, 2).realPart())),
            "y", Contents.array(DataArray.of(Tensor.generateReal(Shape.of(40), at -> at % 2))),
            "snr",
                Contents.array(
                    DataArray.of(Tensor.generateReal(Shape.of(40), at -> at < 10 ? -5 : 15))));
    DataFiles.write(file("train.npz"), arrays, IfExists.OVERWRITE);
    DataFiles.write(file("test.npz"), arrays, IfExists.OVERWRITE);

    List<Run> runs =
        Files.readAllLines(PAGE).stream()
            .filter(line -> line.startsWith("tools/argand "))
            .map(line ->
                succeed(
                    line.substring("tools/argand ".length()).replaceAll("\\S+\\.[a-z]+", "@$0")))
            .toList();

    assertThat(text("training.html"))
        .containsSubsequence(
            "train.npz:x → train.npz:y",
            "On the validation data",
            "On the training data",
            "20% of the training data",
            "seed 0");
    assertThat(text("first.html"))
        .contains("On test.npz:x", "Accuracy by snr", "-5 (10)", "15 (30)")
        .doesNotContain("may not be held out");
    assertThat(text("both.html"))
        .contains(
            "first.safetensors second.safetensors", "seed 0 2", "Accuracy by snr", "F1 by class");
    assertThat(runs.getLast().out()).containsPattern("(?m)^second.safetensors +\\d");

    String data = " --input @train.npz:x --target @train.npz:y";
    assertThat(
            succeed("eval @first.safetensors @second.safetensors --json" + data)
                .json()
                .get("models")
                .get("second.safetensors"))
        .isEqualTo(succeed("eval @second.safetensors --json --report @own.html" + data).json());
    assertThat(text("own.html")).contains("may not be held out");
    assertThat(refusal("eval @first.safetensors @first.safetensors" + data)).contains("twice");
    assertThat(
            refusal(
                "eval @first.safetensors @second.safetensors --report @second.safetensors" + data))
        .contains("second.safetensors");
  }

  @Test
  void theConfusionMatrixHasEachClassesFiguresAndNamesStayText() throws IOException {
    Network network =
        identity("shape: [2], type: real")
            .withTrain(Map.of("loss", "cross-entropy"))
            .withClasses(List.of("<i>'a", "b"));
    SavedModels.save(network, file("u&v.safetensors"));
    SavedModels.save(network, file("other.safetensors"));
    write("t.csv", "p,q,kind\n1,0,<i>'a\n1,0,<i>'a\n0,1,<i>'a\n0,1,b\n");
    String data = " --input @t.csv:p,q --target @t.csv:kind --by @t.csv:kind";

    succeed("eval @u&v.safetensors --report @one.html" + data);
    succeed("eval @u&v.safetensors @other.safetensors --report @two.html" + data);

    assertThat(text("one.html"))
        .contains("&lt;i&gt;&#39;a 100.0% 66.7% 80.0% 3 2 1 b 50.0% 100.0% 66.7% 1 1");
    for (String page : List.of("one.html", "two.html")) {
      assertThat(file(page))
          .content()
          .contains("u&amp;v", "aria-label='Accuracy by kind'", ">66.7%</text>")
          .doesNotContain("u&v", "<i>", "'a<");
    }
  }

  @Test
  void eachTaskGetsOnlyThePicturesThatMeanSomething() {
    Tensor x = noise(1, 1, 1, 1024);
    Tensor symbols =
        Tensor.generateComplex(
            x.shape(), at -> new Complex(Math.signum(x.re(at)), Math.signum(x.im(at))));
    String signal = "shape: [1, 1024], type: complex";
    Tensor field = noise(2, 1, 1, 4, 4);

    assertThat(pictures(signal, x, x))
        .contains("AM/AM", "frequency, kHz")
        .doesNotContain("Constellation", "Spectrogram");
    assertThat(pictures(signal, x, noise(3, 1, 1, 1024))).doesNotContain("AM/AM");
    assertThat(pictures(signal, x, symbols)).contains("Constellation").doesNotContain("AM/AM");
    assertThat(pictures("shape: [1, 1024], type: real", x.realPart(), x.realPart()))
        .contains("Spectrogram of the input", "time, ms", ">128<", ">4<");
    assertThat(pictures("shape: [1, 1024], type: real, periodic: true", x.realPart(), x.realPart()))
        .contains(">input<")
        .doesNotContain("Spectr", "time,");
    assertThat(pictures("shape: [1, 4, 4], type: complex", field, field))
        .contains("Input of sample 1")
        .doesNotContain("Constellation");
  }

  @Test
  void aFileStatesItsSampleRate() throws IOException {
    write("m.yaml", "input: {shape: [1, 64], type: real}\nlayers: [tanh]");
    // A WAV file that is given no rate says 48 kHz.
    write("x.wav", noise(1, 128).realPart());
    succeed("eval @m.yaml --input @x.wav --target @x.wav --report @r.html");
    assertThat(text("r.html")).contains("Sample rate 48 kHz", "frequency, kHz");
  }

  @Test
  void predistortersShareOnePictureOfSpectra() throws IOException {
    Network network = identity("shape: [1, 64], type: complex").withPeaks(5, 5);
    for (String name : List.of("pa", "a", "b")) {
      SavedModels.save(network, file(name + ".safetensors"));
    }
    write("x.npy", noise(1, 2048));
    succeed(
        "eval @a.safetensors @b.safetensors --input @x.npy --through @pa.safetensors --sample-rate 2e8 --bandwidth 5e7 --report @r.html");
    assertThat(text("r.html"))
        .contains(
            "Spectra before and after",
            "frequency, MHz",
            "200 MHz",
            "Amplifier: a model of 0 real parameters, at a gain of 1.0",
            "Band of the ACPR: 1 × 0.25 of the sample rate",
            "target without predistortion a.safetensors b.safetensors");
  }

  @Test
  void theProgramsOfThePageRun() throws IOException {
    Network first = identity("shape: [1, 64], type: complex");
    Network second = Network.of(ModelFiles.parse(FILTER));
    Predictor predictor = second.predictor();
    Examples test = Examples.of(noise(1, 100), noise(1, 100));
    List<Epoch> history = List.of(new Epoch(1, 0.25, OptionalDouble.empty(), Map.of()));
    Path page = file("page.html");

    EvalJob.comparing(Map.of("first", first, "second", second), DataSource.of(test))
        .reportingTo(folder.resolve("both.html"))
        .run();
    Report.of("An equaliser", predictor)
        .sampledAt(30.72e6)
        .data("Test data", "the capture of 3 May")
        .scores("On the test data", Evaluator.of(predictor).evaluate(test), test)
        .losses(history)
        .write(page);

    assertThat(text("both.html")).contains("Layers of first", "Layers of second", "NMSE");
    assertThat(text("page.html"))
        .contains("30.72 MHz", "the capture of 3 May", "one epoch", "0.25");
    String source = Files.readString(Path.of("src/test/java/dev/argand/cli/ReportsTest.java"));
    assertThat(Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(PAGE)).results())
        .hasSize(2)
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
  }
}
