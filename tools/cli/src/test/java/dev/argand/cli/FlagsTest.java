package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.job.Networks;
import dev.argand.store.SavedModels;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A flag acts, or is refused. */
class FlagsTest extends Workspace {
  private static final String SIGNAL = "@m.yaml --input @x.npy --target @x.npy";
  private static final String SAMPLES = "@d.yaml --input @s.npy --target @s.npy";
  private static final String CLASSES = "@c.yaml --input @s.npy --target @l.npy";
  private static final String THROUGH = "@m.yaml --input @x.npy --through @pa.safetensors";

  @BeforeEach
  void files() {
    write("m.yaml", FILTER);
    write("d.yaml", "input: {shape: [4], type: real}\nlayers: [dense: 4]\ntrain: {epochs: 1}");
    write(
        "c.yaml",
        "input: {shape: [4], type: real}\nlayers: [dense: 300]\ntrain: {loss: cross-entropy}");
    write("x.npy", noise(1, 200));
    write("s.npy", noise(2, 20, 4).realPart());
    write("l.npy", Tensor.generateReal(Shape.of(20), at -> at % 2));
    SavedModels.save(Networks.open(file("m.yaml")).withPeaks(4, 4), file("pa.safetensors"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "train " + SIGNAL + " --out @o --learning-rate 0.1 | --learning-rate",
        "train " + SIGNAL + " --out @o --train momentum=0.5 | --momentum",
        "train " + SIGNAL + " --out @o --epochs 1 --train epochs=2 | twice",
        "train " + SIGNAL + " --out @o --weights @pa.safetensors --init he | --init",
        "train "
            + SIGNAL
            + " --out @o --validation 0.2 --validation-input @x.npy --validation-target @x.npy | --validation",
        "train " + SAMPLES + " --out @o --align | align",
        "train " + THROUGH + " --out @o --align | align",
        "train " + THROUGH + " --out @o --target-layout tn | --target-layout",
        "eval " + SAMPLES + " --align | align",
        "eval " + SAMPLES + " --overwrite | --report",
        "eval " + CLASSES + " --bandwidth 0.2 | bandwidth",
        "predict @m.yaml --input @x.npy --out @*.npy | pattern",
        "inspect @x.npy --plugins @ | --plugins",
        "inspect @pa.safetensors:0.weight | whole",
        "check --activation z --range 2 | --plot",
        "reproduce --quick --precision single | --precision"
      })
  void oneThatWouldDoNothingIsRefused(String command, String cause) {
    assertThat(refusal(command)).contains(cause);
  }

  @Test
  void aSlipInAFlagIsNotBlamedOnTheFile() {
    assertThat(refusal("train " + SAMPLES + " --out @o --train epocs=3"))
        .contains("'epochs'")
        .doesNotContain("d.yaml");
  }

  @Test
  void anyKeyMayBeGivenByName() {
    assertThat(succeed("train " + SAMPLES + " --out @o --train epochs=3 --json").figure("epochs"))
        .isEqualTo(3);
  }

  @Test
  void aPredistorterIsScoredInSegmentsAndReported() {
    write("id.yaml", "input: {shape: [1, 32], type: complex}\nlayers: [activation: z]");
    String segments = " --input @x.npy --segment 10 --json";

    Run chain = succeed("eval @id.yaml --through @pa.safetensors --report @r.html" + segments);

    Run alone = succeed("eval @pa.safetensors --target @x.npy" + segments);
    assertThat(chain.figure("evm_db")).isCloseTo(alone.figure("evm_db"), within(1e-4));
    assertThat(file("r.html")).content().contains("EVM without predistortion", "AM/AM");
  }

  @Test
  void theReportTellsHeldOutSamplesFromTrainingData() {
    succeed("train " + SAMPLES + " --out @o --validation 0.25 --report @r.html");
    assertThat(file("r.html"))
        .content()
        .contains("validation data</h2>\n<p>Read 5 real", "training data</h2>\n<p>Read 15 real");
  }

  @Test
  void theResultsForManyClassesStaySmall() {
    assertThat(succeed("eval " + CLASSES + " --report @r.html").out()).hasSizeLessThan(200);
    assertThat(file("r.html")).content().contains("commonest mistakes").hasSizeLessThan(10_000);
  }
}
