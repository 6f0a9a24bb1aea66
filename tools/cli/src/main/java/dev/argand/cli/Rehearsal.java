package dev.argand.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.argand.cli.common.Preload;
import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Runs the usual commands once, so that the JVM can record their classes in its start-up cache. */
public final class Rehearsal {
  private static final String MODEL =
      """
      input: {shape: [1, 32], type: complex}
      layers:
        - conv: {channels: 4, kernel: 3}
        - modrelu
        - residual: {layers: [activation: z / (1 + abs(z))]}
        - conv: {channels: 1, kernel: 1}
      train: {epochs: 1, batch: 4}
      """;

  private static final String CLASSIFIER =
      """
      # A comment.
      input: {shape: [1], type: complex}
      layers: [dense: {units: 8}, split-tanh, modulus, dense: {units: 2}]
      train: {loss: cross-entropy}
      """;

  /** Wide enough for Winograd's form, and long enough for strips. */
  private static final String WIDE =
      """
      input: {shape: [1, 2048], type: complex}
      layers: [conv: {channels: 32, kernel: 7}, modrelu, conv: {channels: 32, kernel: 7}, cardioid,
        pool: {operator: mean, window: 2}, batch-norm, modulus, pool: max, dense: 32, relu, dense: 1]
      train: {epochs: 1}
      """;

  private static final String LOOPS =
      """
      input: {shape: [1, 32], type: complex, periodic: true}
      layers:
        - repeat: {times: 2, layers: [flow: {steps: 1, layers: [fcnn: {channels: 2, kernel: 2, activation: zlogz}]}]}
        - fft
        - gru: 4
        - layer-norm
        - attention: 2
      """;

  /** Cuts a recording into chunks. */
  private static final String FILTER =
      """
      input: {shape: [1, 32], type: complex}
      layers:
        - parallel:
            join: product
            branches: [[conv: {channels: 2, kernel: 5}], [modulus, conv: {channels: 4, kernel: 3}, tanh, to-complex]]
        - conv: {channels: 1, kernel: 3}
      train: {standardize: true, init: near-identity, optimizer: levenberg-marquardt, epochs: 1}
      """;

  private static final String IMAGES =
      """
      input: {shape: [1, 32, 32], type: real}
      layers: [conv: {channels: 32, kernel: 3}, relu, pool: {operator: max, window: 2}, dropout: 0.1,
        conv: {channels: 32, kernel: 3, stride: 2}, gelu, flatten, dense: 2, softmax]
      """;

  /** A name after @ is a file in the rehearsal's folder. */
  private static final List<String> COMMANDS =
      List.of(
          "train @m.yaml --input @x.csv --target @x.npz --out @m.safetensors",
          "predict @m.safetensors --input @x.npy --out @y.npy",
          "eval @m.safetensors --input @x.csv --target @y.npy --json",
          "predict @dense.yaml --input @x.npy --labels --out @labels.csv",
          "train @dense.yaml --input @x.npy --target @labels.csv --out @m.safetensors --epochs 1",
          "eval @m.safetensors --input @x.npy --target @labels.csv",
          "predict @m.yaml --input @samples.npy --out @y.npy",
          "train @m.yaml --input @samples.npy --target @y.npy --out @m.safetensors --json",
          "eval @m.safetensors --input @samples.npy --target @y.npy",
          "predict @wide.yaml --input @long.npy --out @y.npy",
          "train @wide.yaml --input @long.npy --target @y.npy --out @m.safetensors",
          "predict @loops.yaml --input @samples.npy --out @y.npy",
          "train @filter.yaml --input @signal.csv --target @signal.npy --out @filter.safetensors",
          "predict @filter.safetensors --input @signal.csv --out @y.csv",
          "predict @filter.yaml --input @signal.cf32 --out @y.cf32",
          "predict @images.yaml --input @images.npy --out @y.npy",
          "inspect @x.npy",
          "check @m.yaml --input @x.csv --target @x.npy",
          "check --activation split-sigmoid --json",
          "--help");

  private Rehearsal() {}

  /** Takes the name of the one command to run, or {@code all}. */
  public static void main(String[] args) throws IOException {
    // A cache cannot be recorded once the Vector API has been loaded.
    System.setProperty("argand.kernels", "plain");
    Main.configureLibraries();
    Preload.start("m.safetensors");
    Path folder = Files.createTempDirectory("argand");
    Files.writeString(folder.resolve("m.yaml"), MODEL);
    Files.writeString(folder.resolve("dense.yaml"), CLASSIFIER);
    Files.writeString(folder.resolve("wide.yaml"), WIDE);
    Files.writeString(folder.resolve("loops.yaml"), LOOPS);
    Files.writeString(folder.resolve("filter.yaml"), FILTER);
    Files.writeString(folder.resolve("images.yaml"), IMAGES);
    SavedModels.save(Network.of(ModelFiles.parse(MODEL)), folder.resolve("m.safetensors"));
    SavedModels.save(Network.of(ModelFiles.parse(FILTER)), folder.resolve("filter.safetensors"));
    write(folder, chirp(16, 1, 2048), "long.npy");
    write(folder, chirp(8, 1, 32), "samples.npy");
    write(folder, chirp(4, 1, 32, 32).realPart(), "images.npy");
    write(folder, chirp(5000), "signal.csv", "signal.npy", "signal.cf32");
    write(folder, chirp(256), "x.csv", "x.npy");
    if (args[0].equals("all")) {
      write(folder, chirp(256), "x.npz");
    }
    for (String command : COMMANDS) {
      if (!args[0].equals("all") && !command.startsWith(args[0])) {
        continue;
      }
      String[] words =
          Arrays.stream(command.split(" "))
              .map(word ->
                  word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
              .toArray(String[]::new);
      Main.run(
          new PrintWriter(Writer.nullWriter()),
          new PrintWriter(System.err, true, StandardCharsets.UTF_8),
          words);
    }
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    System.exit(0);
  }

  private static Tensor chirp(int... shape) {
    return Tensor.generateComplex(
            Shape.of(shape), at -> new Complex(Math.cos(at * at), Math.sin(at * at)))
        .to(Precision.SINGLE);
  }

  private static void write(Path folder, Tensor values, String... names) {
    for (String name : names) {
      DataFiles.write(folder.resolve(name), Contents.array(DataArray.of(values)));
    }
  }
}
