package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TrainingOptionsTest extends Workspace {
  private static final String TRAIN =
      "train @m.yaml --input @x.npy --target @y.npy --out @m.safetensors";

  @BeforeEach
  void writeData() {
    Tensor input = noise(1, 200);
    write("m.yaml", FILTER);
    write("x.npy", input);
    write("y.npy", filtered(input));
  }

  @Test
  void validationFilesChooseTheWeights() {
    write("vx.npy", noise(2, 100));
    write("vy.npy", noise(3, 100));
    Run run =
        succeed(
            TRAIN + " --validation-input @vx.npy --validation-target @vy.npy --patience 1 --json");
    assertThat(run.figure("epochs")).isEqualTo(run.figure("best_epoch") + 1);
    assertThat(
            succeed("eval @m.safetensors --input @vx.npy --target @vy.npy --json").figure("loss"))
        .isCloseTo(run.figure("best_validation_loss"), within(1e-4));
    assertThat(refusal(TRAIN + " --validation-input @vx.npy")).contains("--validation-target");
  }

  @Test
  void aDivergedRunLeavesItsLastGoodWeightsAndAnyEarlierModel() throws IOException {
    String wild = TRAIN + " --optimizer sgd --learning-rate 1000";
    assertThat(refusal(wild)).contains("at step", "layer 0 (conv)", "m.safetensors");
    byte[] first = Files.readAllBytes(file("m.safetensors"));
    succeed("predict @m.safetensors --input @x.npy --out @p.npy");
    assertThat(read("p.npy").get(9).abs()).isFinite();
    assertThat(refusal(wild + "0")).contains("m.last-good.safetensors");
    assertThat(file("m.safetensors")).hasBinaryContent(first);
  }

  @Test
  void aRealBaselineIsTrainedAndSavedBeside() {
    assertThat(succeed(TRAIN + " --real-baseline --json").figure("real_loss")).isLessThan(1e-6);
    succeed("predict @m.real.safetensors --input @x.npy --out @p.npy");
    assertClose(read("p.npy").reshape(read("y.npy").shape()), read("y.npy"));
  }

  @Test
  void resumingDuringTheBaselineDoesNotTrainTheModelAgain() throws IOException {
    String both = TRAIN + " --real-baseline --resume --json";
    write("m.real.safetensors.checkpoint", "what stops the command once the model is saved");
    assertThat(refusal(both)).contains("Saved " + file("m.safetensors"));
    byte[] first = Files.readAllBytes(file("m.safetensors"));
    Files.delete(file("m.real.safetensors.checkpoint"));

    Run resumed = succeed(both);
    assertThat(resumed.err()).contains("had finished training");
    assertThat(resumed.figure("loss")).isLessThan(1e-6);
    assertThat(resumed.figure("real_loss")).isLessThan(1e-6);
    assertThat(file("m.safetensors")).hasBinaryContent(first);
    assertThat(folder.toFile().list()).noneMatch(name -> name.contains("checkpoint"));
  }

  @Test
  void aPredistorterHasOneLimiterHoweverItIsTrainedFurther() {
    succeed(TRAIN);
    write("pre.yaml", FILTER.replace("}]", "}, softsign]"));
    String through = " --input @x.npy --through @m.safetensors --epochs 1 --out ";
    succeed("train @pre.yaml" + through + "@a.safetensors");
    succeed("train @a.safetensors" + through + "@b.safetensors");
    succeed("train @pre.yaml --weights @a.safetensors" + through + "@c.safetensors");
    for (String name : List.of("b.safetensors", "c.safetensors")) {
      Network network = SavedModels.load(file(name));
      assertThat(network.model().layers())
          .extracting(LayerSpec::name)
          .containsExactly("conv", "softsign");
      assertThat(network.outputLimit())
          .isPresent()
          .isEqualTo(SavedModels.load(file("a.safetensors")).outputLimit());
    }
  }

  @Test
  void aPredistorterUndoesAnEchoAtTheStatedGain() {
    write("x.npy", noise(1, 2100));
    write("y.npy", filtered(noise(1, 2100)));
    succeed(TRAIN);
    write("pre.yaml", FILTER.replace("kernel: 3", "kernel: 5, anchor: last"));
    String through = " --input @x.npy --through @m.safetensors";
    succeed("train @pre.yaml --gain 1 --out @pre.safetensors" + through);
    Run run = succeed("eval @pre.safetensors --bandwidth 0.2 --json" + through);
    assertThat(run.figure("gain")).isEqualTo(1);
    assertThat(run.figure("plain_evm_db")).isCloseTo(-12, within(1.0));
    assertThat(run.figure("evm_db")).isLessThan(-50);
    assertThat(run.figure("plain_power_db") - run.figure("power_db")).isCloseTo(6.3, within(0.5));
    assertThat(refusal("eval @pre.safetensors --input @x.npy")).contains("takes --through");
    assertThat(refusal(TRAIN + " --through @pre.safetensors")).contains("--target");
    assertThat(refusal("train @pre.yaml --out @m.safetensors" + through)).contains("m.safetensors");
  }
}
