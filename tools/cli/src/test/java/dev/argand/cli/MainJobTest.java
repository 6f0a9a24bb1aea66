package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Tensor;
import dev.argand.io.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MainJobTest extends Workspace {
  private static final String TRAIN =
      "train @m.yaml --input @x.csv --target @y.npy --out @m.safetensors";

  private final Tensor x = noise(1, 300);

  @BeforeEach
  void files() {
    write("m.yaml", FILTER);
    write("x.csv", x);
    write("y.npy", filtered(x));
  }

  @Test
  void aFilterIsLearnedSavedScoredAndRun() {
    assertThat(succeed(TRAIN).err()).contains("recording of 300 instants");
    Run scores = succeed("eval @m.safetensors --input @x.csv --target @y.npy --json");
    assertThat(scores.figure("nmse_db")).isLessThan(-60);
    assertThat(scores.figure("parameters")).isEqualTo(6);
    Tensor longer = noise(2, 777);
    write("new.wav", longer);
    succeed("predict @m.safetensors --input @new.wav --out @out.mat");
    assertClose(read("out.mat").reshape(longer.shape()), filtered(longer));
    assertThat(succeed("inspect @m.safetensors").out())
        .contains("0.weight: complex [1, 1, 3]", "input: x.csv")
        .doesNotContain(folder.toString());
    assertThat(file("m.safetensors.checkpoint")).doesNotExist();
  }

  @Test
  void aFlagWinsOverTheModelFile() {
    assertThat(succeed(TRAIN + " --optimizer sgd --epochs 2 --standardize --json").figure("epochs"))
        .isEqualTo(2);
    assertThat(refusal(TRAIN + " --optimizer adan")).contains("adam");
  }

  @Test
  void faultsNameTheirPlaceAndCause() {
    write("bad.yaml", FILTER.replace("conv", "cnov"));
    assertThat(refusal(TRAIN.replace("m.yaml", "bad.yaml"))).contains("bad.yaml:2", "'conv'");
    assertThat(refusal(TRAIN.replace("x.csv", "z.csv"))).contains("z.csv: no such file");
    assertThat(refusal(TRAIN + " --epoch 3")).contains("--epochs");
    assertThat(refusal("trian")).contains("train");
    write("y.npy", x.slice(0, 0, 299));
    assertThat(refusal(TRAIN)).contains("y.npy", "300", "299");
    write("x.npy", noise(1, 300, 5));
    assertThat(refusal(TRAIN.replace("x.csv", "x.npy"))).contains("[300, 5]", "--layout");
  }

  @Test
  void anOutputIsCheckedFirstAndNeverOverwritesAnInput() throws IOException {
    assertThat(refusal(TRAIN.replace("@m.safetensors", "@no/m.safetensors")))
        .contains("its folder does not exist")
        .doesNotContain("Read ");
    Files.createSymbolicLink(file("link.csv"), file("x.csv"));
    assertThat(refusal("predict @m.yaml --input @*.csv --out @./x.csv")).contains("is an input");
    assertThat(refusal("predict @m.yaml --input @x.csv --out @link.csv")).contains("is an input");
    assertThat(refusal(TRAIN + " --report @m.yaml")).contains("is an input");
    assertThat(refusal(TRAIN + " --report @m.safetensors")).contains("two outputs");
    write("r.sigmf-meta", x);
    assertThat(refusal("predict @m.yaml --input @r.sigmf-meta --out @r.sigmf-data"))
        .contains("is an input");
    write(
        "n.sigmf-meta",
        "{\"global\": {\"core:datatype\": \"cf32_le\", \"core:dataset\": \"raw.cf32\"}}");
    write("raw.cf32", x);
    assertThat(refusal("predict @m.yaml --input @n.sigmf-meta --out @raw.cf32"))
        .contains("is an input");
    assertThat(refusal("predict @m.yaml --input @x.csv --out @y.xlsx")).contains(".npy");
    assertThat(read("x.csv").toDoubles()).isEqualTo(x.toDoubles());
  }

  @Test
  void aFlowIsInverted() {
    write(
        "f.yaml",
        "input: {shape: [1, 8], type: real, periodic: true}\nlayers: [flow: {layers: [fcnn: {channels: 3, kernel: 3, activation: tanh}]}]");
    Tensor fields = noise(1, 4, 1, 8).realPart();
    write("a.npy", fields);
    assertThat(succeed("predict @f.yaml --input @a.npy --out @b.npy").err())
        .contains("not trained");
    succeed("predict @f.yaml --input @b.npy --out @c.npy --inverse");
    assertThat(Math.abs(read("b.npy").re(0) - fields.re(0))).isGreaterThan(0.01);
    assertClose(read("c.npy"), fields);
  }

  @Test
  void namedClassesSurviveAReorderedTableAndStayTextInTheReport() {
    write(
        "c.yaml",
        "input: {shape: [2], type: real}\nlayers: [dense: {units: 2}]\ntrain: {loss: cross-entropy, optimizer: lbfgs}");
    write("t.csv", "left,right,kind\n2.5,0,<b>&\n0,1.5,=sea\n3,1,<b>&\n1,4,=sea\n");
    succeed(
        "train @c.yaml --input @t.csv:left,right --target @t.csv:kind --out @c.safetensors --report @r.html");
    assertThat(file("r.html"))
        .content()
        .contains("Confusion matrix", "&lt;b&gt;&amp;", "100.0%")
        .doesNotContain("<b>");
    write("u.csv", "id;Right;LEFT\na;5;0\nb;0;5\n");
    succeed("predict @c.safetensors --input @u.csv --labels --out @p.csv");
    assertThat(file("p.csv")).hasContent("label\n'=sea\n<b>&\n");
    succeed("predict @c.safetensors --input @u.csv --labels --out @p.npy");
    var labels = DataFiles.read(file("p.npy").toString());
    assertThat(labels.classes()).containsExactly("<b>&", "=sea");
    Tensor numbers = labels.values().read();
    assertThat(new double[] {numbers.re(0), numbers.re(1)}).containsExactly(1, 0);
    write("u.csv", "right,middle\n5,0.5\n");
    assertThat(refusal("predict @c.safetensors --input @u.csv --out @p.csv"))
        .contains("'left' is missing");
  }

  @Test
  void benchGivesTheTimeByLayerAndKernel() {
    assertThat(succeed("bench @m.yaml --optimizer adam --seconds 0.02 --profile").out())
        .containsPattern("(?m)^0 \\w+ +[\\d.]+ +[\\d.]+ +[\\d.]+%$")
        .contains("\noptimizer ", "\nkernel ");
  }

  @Test
  void explainPrintsThePlan() {
    assertThat(succeed("explain @m.yaml --mode predict --batch 3").out())
        .contains("remove dead stores", "for a batch of 3", "for each tile")
        .doesNotContain("(backward)");
  }

  @Test
  void benchReportsAStepInBothModes() {
    for (String mode : new String[] {"train", "predict"}) {
      Run run = succeed("bench @m.yaml --batch 3 --seconds 0.02 --json --mode " + mode);
      assertThat(run.figure("median_ms")).isPositive();
      assertThat(run.figure("steps")).isGreaterThanOrEqualTo(3);
      assertThat(run.figure("batch")).isEqualTo(3);
    }
  }

  @Test
  void theDemoBeatsALinearFilterAndWritesItsReport() {
    Run run = succeed("demo --epochs 3 --report @demo.html --json --backend vector");
    assertThat(run.err()).contains("Simulating");
    assertThat(run.figure("nmse_db")).isLessThan(run.figure("linear_nmse_db") - 3);
    assertThat(file("demo.html"))
        .content()
        .contains("Spectra", "AM/AM", "AM/PM", "Loss", "Architecture")
        .doesNotContain("Constellation", "NaN", "<script", "http:", "https:");
  }

  @Test
  void pluginsAndInspectShowWhatIsThere() {
    assertThat(succeed("plugins").out()).contains("modrelu", "conv", "max-modulus", "scalar");
    assertThat(succeed("inspect @x.csv --json").json().at("/arrays/0/shape").toString())
        .isEqualTo("[300,1]");
    write("t.csv", "a,kind\n3,x\u001b[2J\n4,y\n");
    assertThat(succeed("inspect @t.csv").out())
        .contains("max: 4", "x?[2J: 1")
        .doesNotContain("\u001b");
  }
}
