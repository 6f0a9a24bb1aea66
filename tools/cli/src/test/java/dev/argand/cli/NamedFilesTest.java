package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.IfExists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class NamedFilesTest extends Workspace {
  /** The signal times a function of the level, and the same beside another signal. */
  private static final String GAIN =
      """
      inputs: {signal: {shape: [1, 16], type: complex}, level: {shape: [1], type: real}}
      layers:
        - {conv: {channels: 1, kernel: 1, bias: false}, as: filtered}
        - {dense: 1, from: level}
        - compute: filtered * z
      train: {optimizer: levenberg-marquardt, epochs: 15}
      """;

  private static final String TWO_HEADS =
      """
      inputs: {level: {shape: [1], type: real}, signal: {shape: [1, 4], type: complex}}
      layers:
        - {compute: signal * level, as: scaled}
        - {conv: {channels: 1, kernel: 1}, as: wave}
        - {dense: 2, from: level}
        - {softmax, as: kind}
      outputs: [wave, kind]
      train: {loss: {wave: mse, kind: {cross-entropy: 0.1}}, optimizer: lbfgs, epochs: 40}
      """;

  private static Tensor times(Tensor values, IntToDoubleFunction factor) {
    return Tensor.generateComplex(
        values.shape(), at -> values.get(at).times(factor.applyAsDouble(at)));
  }

  private Tensor array(String location) {
    return DataFiles.read(folder + "/" + location).values().read();
  }

  @Test
  void twoOutputsAreTrainedScoredAndWrittenByName() {
    Tensor signal = noise(1, 6, 4);
    Tensor wave = times(signal, at -> Math.floorDiv(at, 4) - 2.5);
    write("m.yaml", TWO_HEADS);
    write("signal.npy", signal);
    write("level.csv", "level\n-2.5\n-1.5\n-0.5\n0.5\n1.5\n2.5\n");
    write("wave.npy", wave);
    write("kind.csv", "kind\nlow\nlow\nlow\nhigh\nhigh\nhigh\n");
    String inputs = " --input signal=@signal.npy --input level=@level.csv";
    String targets = " --target kind=@kind.csv --target wave=@wave.npy";

    succeed("train @m.yaml --out @m.safetensors --report @m.html" + inputs + targets);
    assertThat(file("m.html"))
        .content()
        .contains("Confusion matrix", "The output wave", "dense from level");
    Run scores = succeed("eval @m.safetensors --json" + inputs + targets);
    assertThat(scores.figure("kind.accuracy")).isEqualTo(1);
    assertThat(scores.figure("wave.nmse_db")).isLessThan(-50);
    for (String out : List.of("out.npz", "out.mat")) {
      succeed("predict @m.safetensors --labels --out @" + out + inputs);
      assertClose(array(out + ":wave").reshape(wave.shape()), wave);
      Contents kinds = DataFiles.read(folder + "/" + out + ":kind");
      assertThat(kinds.classes().get((int) kinds.values().read().re(0))).isEqualTo("low");
    }
    succeed("predict @m.safetensors --values scaled --out @scaled.npy" + inputs);
    assertClose(read("scaled.npy").reshape(wave.shape()), wave);
    succeed(
        "train @m.yaml --out @wave.safetensors --epochs 1 --loss {\"wave\":\"l1\"} --target @wave.npy"
            + inputs);
    assertThat(succeed("check @m.yaml --json").json().get("universal").asString())
        .isEqualTo("unknown");
    assertThat(succeed("inspect @m.safetensors").out()).contains("high", "wave");

    assertThat(refusal("predict @m.safetensors --out @out.npy" + inputs))
        .contains("[wave, kind]", ".npz");
    assertThat(refusal("eval @m.safetensors --input @signal.npy" + targets)).contains("NAME=FILE");
    assertThat(refusal("eval @m.safetensors" + inputs.replace("level=", "levle=") + targets))
        .contains("'level'");
    assertThat(refusal("train @m.yaml --out @one.safetensors --target wave=@wave.npy" + inputs))
        .contains("'kind' is missing");
    write("level.csv", "level\n1\n2\n");
    assertThat(refusal("eval @m.safetensors" + inputs + targets))
        .contains("level: it has 2 samples, but 'signal' has 6");
  }

  @Test
  void eachRecordingHasItsLevelAlsoThroughAnAmplifier() {
    write("m.yaml", GAIN);
    for (int number = 0; number < 2; number++) {
      double gain = 2 + 2 * number;
      write("in_" + number + ".npy", noise(number, 100));
      write("out_" + number + ".npy", times(noise(number, 100), _ -> gain));
    }
    write("levels.csv", "0\n1\n");
    String inputs = " --input signal=@in_*.npy --input level=@levels.csv";
    assertThat(succeed("train @m.yaml --target @out_*.npy --out @pa.safetensors" + inputs).err())
        .contains("as 2 separate ones");
    write("half.csv", "0.5\n");
    succeed(
        "predict @pa.safetensors --input signal=@in_0.npy --input level=@half.csv --out @y.npy");
    assertClose(read("y.npy"), times(noise(0, 100), _ -> 3));

    String through = " --through @pa.safetensors --gain 1" + inputs;
    succeed("train @m.yaml --out @dpd.safetensors --report @dpd.html" + through);
    assertThat(succeed("eval @dpd.safetensors --json" + through).figure("evm_db")).isLessThan(-50);
    succeed("predict @dpd.safetensors --out @drive_*.npy" + inputs);
    assertClose(read("drive_1.npy"), times(noise(1, 100), _ -> 0.25));
    assertThat(
            refusal(
                "predict @pa.safetensors --input signal=@in_0.npy --input level=@levels.csv --out @y.npy"))
        .contains("one value of shape [1]");
  }

  @Test
  void oneArchiveHoldsAllInputsAndANamedValueNeedsNoTarget() {
    write(
        "m.yaml",
        """
        inputs: {a: {shape: [1, 8], type: complex}, b: {shape: [1, 8], type: complex}}
        layers: [{conv: {channels: 1, kernel: 3, bias: false}, as: fit}, {compute: abs(z - b)^2, as: misfit}]
        outputs: [fit]
        train: {loss: misfit, optimizer: lbfgs, epochs: 30}
        """);
    Tensor a = noise(1, 90);
    DataFiles.write(
        file("both.npz"),
        Map.of(
            "a", Contents.array(DataArray.of(a)), "b", Contents.array(DataArray.of(filtered(a)))),
        IfExists.OVERWRITE);
    assertThat(
            succeed("train @m.yaml --input @both.npz --out @m.safetensors --report @m.html").err())
        .contains("recording of 90");
    succeed("predict @m.safetensors --input @both.npz --out @out.npz");
    assertClose(array("out.npz:fit"), filtered(a));
  }

  @Test
  void aTargetMayHaveAnotherRateThanItsInput() {
    write("m.yaml", FILTER.replace("kernel: 3", "kernel: 3, stride: 2"));
    Tensor x = noise(1, 301);
    Tensor full = filtered(x);
    Tensor y = Tensor.generateComplex(Shape.of(151), at -> full.get(2 * at));
    write("x.npy", x);
    write("y.npy", y);
    succeed("train @m.yaml --input @x.npy --target @y.npy --validation 0.2 --out @m.safetensors");
    succeed("predict @m.safetensors --input @x.npy --out @out.npy");
    assertClose(read("out.npy"), y);
  }
}
