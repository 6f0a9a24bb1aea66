package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class DataRulesTest extends Workspace {
  private static final String BURSTS =
      "input: {shape: [1, 8], type: complex}\nlayers: [modulus, pool: mean, dense: 2]\ntrain: {loss: cross-entropy, optimizer: lbfgs}";

  /** A model that gives back its input, so that a prediction shows how a file was read. */
  private void identity(String shape, String type) {
    write(
        "id.yaml", "input: {shape: %s, type: %s}\nlayers: [activation: z]".formatted(shape, type));
  }

  private Tensor asRead(String options) {
    succeed("predict @id.yaml --precision double --out @out.npy " + options);
    return read("out.npy");
  }

  @Test
  void aLayoutNamesTheAxes() {
    Tensor images = noise(1, 3, 2, 4, 5);
    identity("[2, 4, 5]", "complex");
    write("x.npy", DataArray.of(images).permute(0, 2, 3, 1));
    assertThat(asRead("--input @x.npy --layout nhwc")).isEqualTo(images);
    write("x.npy", DataArray.of(images).reversed());
    assertThat(asRead("--input @x.npy --layout WHCN")).isEqualTo(images);

    Tensor signals = noise(1, 3, 1, 6);
    identity("[1, 6]", "complex");
    write("x.npy", Tensor.real(Shape.of(3, 6, 2), signals.toDoubles()));
    assertThat(asRead("--input @x.npy --layout ntq")).isEqualTo(signals);
    write("x.npy", DataArray.of(signals).permute(2, 0));
    assertThat(asRead("--input @x.npy --layout tn")).isEqualTo(signals);
    assertThat(
            succeed("eval @id.yaml --input @x.npy --target @x.npy --layout tn --json")
                .figure("loss"))
        .isLessThan(1e-12);
    assertThat(refusal("predict @id.yaml --input @x.npy --layout ntq --out @o.npy"))
        .contains("names 3 axes");
  }

  @Test
  void aSampleThatIsNotFiniteIsNamed() {
    identity("[2]", "real");
    write("x.npy", Tensor.real(Shape.of(3, 2), 1, 2, 3, 4, 5, Double.NaN));
    assertThat(refusal("predict @id.yaml --input @x.npy --out @out.npy"))
        .contains("not finite, as in sample 2");
  }

  @Test
  void anOverflowIsRefusedRatherThanWritten() {
    identity("[2]", "real");
    write("x.npy", Tensor.real(Shape.of(2, 2), 1, 2, 3, 1e39));
    assertThat(refusal("predict @id.yaml --input @x.npy --out @out.npy"))
        .contains("not finite", "--precision double");
    assertThat(file("out.npy")).doesNotExist();
    assertThat(refusal("eval @id.yaml --input @x.npy --target @x.npy")).contains("not finite");
    assertThat(asRead("--input @x.npy").re(3)).isEqualTo(1e39);
  }

  @Test
  void aRepeatedInputJoinsChannels() {
    Tensor both = noise(1, 4, 3, 5);
    identity("[3, 5]", "complex");
    write("a.npy", DataArray.of(both).at(1, 0));
    write("b.npy", both.slice(1, 1, 3));
    assertThat(asRead("--input @a.npy --input @b.npy")).isEqualTo(both);

    Tensor recording = noise(2, 40, 3);
    write("a.npy", DataArray.of(recording).at(1, 0));
    write("b.csv", recording.slice(1, 1, 3));
    assertThat(asRead("--input @a.npy --input @b.csv")).isEqualTo(recording);
  }

  @Test
  void aVectorIsATargetWhateverTheInputsLayout() {
    Tensor both = noise(1, 2, 30);
    write("m.yaml", "input: {shape: [2, 8], type: complex}\nlayers: [select: {channels: [1]}]");
    write("x.npy", DataArray.of(both).reversed());
    write("y.npy", both.slice(0, 1, 2));
    assertThat(
            succeed("eval @m.yaml --input @x.npy --layout tc --target @y.npy --json")
                .figure("loss"))
        .isLessThan(1e-12);
  }

  @Test
  void twoColumnsWithoutNamesAreIAndQForAComplexModel() {
    identity("[1, 2]", "complex");
    write("x.txt", "0.5 1.5\n2.5 3.5\n4.5 5.5\n");
    assertThat(asRead("--input @x.txt"))
        .isEqualTo(Tensor.interleaved(Shape.of(3), 0.5, 1.5, 2.5, 3.5, 4.5, 5.5));
  }

  @Test
  void recordingsArePairedByName() {
    write("m.yaml", FILTER);
    for (int number : new int[] {1, 2, 10}) {
      write("in_" + number + ".npy", noise(number, 100 + number));
      write("out_" + number + ".csv", filtered(noise(number, 100 + number)));
    }
    succeed("train @m.yaml --input @in_*.npy --target @out_*.csv --out @m.safetensors");
    succeed("predict @m.safetensors --input @in_*.npy --out @p_*.npy");
    assertClose(read("p_10.npy"), filtered(noise(10, 110)));
    assertThat(refusal("predict @m.safetensors --input @in_*.npy --out @p.npy"))
        .contains("put a *");
    write("in_3.npy", noise(3, 100));
    assertThat(refusal("eval @m.safetensors --input @in_*.npy --target @out_*.csv"))
        .contains("in_*.npy (3) has no partner");
  }

  @Test
  void filesOfOneSampleEachMeetTheRowsOfOneTargetInNaturalOrder() {
    Tensor images = noise(1, 11, 1, 2, 3);
    identity("[1, 2, 3]", "complex");
    for (int index = 0; index < 11; index++) {
      write("s" + index + ".npy", DataArray.of(images).at(0, index).at(0, 0));
    }
    write("y.npy", images);
    assertThat(asRead("--input @s*.npy")).isEqualTo(images);
    assertThat(succeed("eval @id.yaml --input @s*.npy --target @y.npy --json").figure("loss"))
        .isLessThan(1e-12);
  }

  @Test
  void aSceneIsCutIntoPatchesLabelledByTheirCentres() {
    identity("[1, 2, 2]", "real");
    write("scene.npy", Tensor.generateReal(Shape.of(3, 5), at -> at));
    assertThat(asRead("--input @scene.npy --patches"))
        .isEqualTo(Tensor.real(Shape.of(2, 1, 2, 2), 0, 1, 5, 6, 2, 3, 7, 8));
    assertThat(asRead("--input @scene.npy --patch-stride 1").shape())
        .isEqualTo(Shape.of(8, 1, 2, 2));
    write("mean.yaml", "input: {shape: [1, 3, 3], type: real}\nlayers: [pool: mean]");
    Run run =
        succeed("eval @mean.yaml --input @scene.npy --target @scene.npy --patch-stride 1 --json");
    assertThat(run.err()).contains("3 real sample");
    assertThat(run.figure("loss")).isLessThan(1e-10);
  }

  @Test
  void aFilesOneLabelGoesToAllItsPatches() {
    write("c.yaml", BURSTS);
    write("s0.cf32", noise(1, 40));
    write("s1.cf32", noise(2, 24));
    write("y.csv", "label\nam\nfm\n");
    String data = " --input @s*.cf32 --target @y.csv --patches";
    assertThat(succeed("train @c.yaml --out @c.safetensors" + data).err())
        .contains("8 complex sample");
    assertThat(
            succeed("eval @c.safetensors --json" + data)
                .json()
                .get("confusion")
                .valueStream()
                .map(row -> row.get(0).asInt() + row.get(1).asInt()))
        .containsExactly(5, 3);
  }

  @Test
  void burstsOfUnequalLengthAreSamples() {
    write("c.yaml", BURSTS);
    int[] lengths = {8, 11, 9, 8};
    for (int at = 0; at < lengths.length; at++) {
      double level = at % 2 == 0 ? 1 : 5;
      write("s" + at + ".cf32", Tensor.generateReal(Shape.of(lengths[at]), _ -> level).toComplex());
    }
    write("y.csv", "label\nam\nfm\nam\nfm\n");
    String data = " --input @s*.cf32 --target @y.csv";
    succeed("train @c.yaml --out @c.safetensors" + data);
    assertThat(succeed("eval @c.safetensors --json" + data).json().get("confusion").toString())
        .isEqualTo("[[2,0],[0,2]]");
  }

  @Test
  void annotationsAreLabels() throws IOException {
    write(
        "c.yaml",
        "input: {shape: [1, 4], type: complex}\nlayers: [modulus, pool: mean, dense: {units: 2}]\ntrain: {loss: cross-entropy, optimizer: lbfgs}");
    write(
        "r.sigmf-meta",
        Tensor.generateReal(Shape.of(40), at -> at >= 10 && at < 22 ? 5 : 1).toComplex());
    String stretches =
        "[{'core:sample_start': 0, 'core:label': 'idle'}, {'core:sample_start': 10, 'core:sample_count': 12, 'core:label': 'burst'}]";
    write(
        "r.sigmf-meta",
        Files.readString(file("r.sigmf-meta")).replace("[ ]", stretches.replace('\'', '"')));
    succeed("train @c.yaml --input @r.sigmf-meta --target annotations --out @c.safetensors");
    Run run = succeed("eval @c.safetensors --input @r.sigmf-meta --target annotations --json");
    assertThat(run.json().get("confusion").toString()).isEqualTo("[[3,0],[0,6]]");
  }

  @Test
  void eachBinaryLogitIsALabelOfItsOwn() {
    write(
        "m.yaml",
        "input: {shape: [3], type: real}\nlayers: [activation: z]\ntrain: {loss: binary-cross-entropy}");
    write("x.npy", Tensor.real(Shape.of(2, 3), 1, -1, 2, -3, -2, -1));
    succeed("predict @m.yaml --input @x.npy --labels --out @labels.csv");
    assertThat(file("labels.csv")).hasContent("y1,y2,y3\n1,0,1\n0,0,0\n");
  }

  @Test
  void aPredictionHasTheSampleRateOfItsOwnInstants() {
    write(
        "m.yaml",
        "input: {shape: [1, 8], type: real}\nlayers: [pool: {operator: mean, window: 4}]");
    DataFiles.write(
        file("x.sigmf-meta"),
        Contents.signal(DataArray.of(noise(1, 16, 1).realPart()), OptionalDouble.of(1000.5)));
    succeed("predict @m.yaml --input @x.sigmf-meta --out @y.sigmf-meta");
    assertThat(DataFiles.read(file("y.sigmf-meta").toString()).sampleRate()).hasValue(250.125);
  }

  @Test
  void aSavedClassifierFindsItsInputsAndItsLabelsInOneTable() {
    write(
        "c.yaml",
        "input: {shape: [1], type: real}\nlayers: [dense: 2]\ntrain: {loss: cross-entropy, optimizer: lbfgs}");
    write("t.csv", "id,x,kind\n1,-1.5,low\n2,2,high\n3,-2,low\n");
    succeed("train @c.yaml --input @t.csv:x --target @t.csv:kind --out @c.safetensors");
    assertThat(
            succeed("eval @c.safetensors --input @t.csv --target @t.csv --json").figure("accuracy"))
        .isEqualTo(1);
    assertThat(
            refusal("train @c.yaml --input @t.csv:id,x --target @t.csv:kind --out @c.safetensors"))
        .contains("2 column(s)", "FILE:NAME");
  }

  @Test
  void aMisspeltTrainingKeyIsRefusedByEveryCommand() {
    write("m.yaml", FILTER.replace("epochs", "epoch"));
    write("x.npy", noise(1, 40));
    for (String command :
        List.of(
            "check @m.yaml", "inspect @m.yaml", "predict @m.yaml --input @x.npy --out @y.npy")) {
      assertThat(refusal(command)).contains("m.yaml:3", "did you mean 'epochs'");
    }
  }

  @Test
  void fieldsAreDrawnSideBySide() {
    identity("[1, 6, 6]", "real");
    write("x.npy", noise(1, 2, 6, 6).realPart());
    write("y.npy", noise(2, 2, 6, 6).realPart());
    succeed("eval @id.yaml --input @x.npy --target @y.npy --report @r.html");
    assertThat(file("r.html")).content().contains("Target of sample 1", "Error of sample 2");
  }
}
