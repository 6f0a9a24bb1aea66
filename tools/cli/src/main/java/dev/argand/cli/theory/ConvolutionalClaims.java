package dev.argand.cli.theory;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Families;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.theory.construct.Built.Deviation;
import dev.argand.theory.construct.Conversions;
import dev.argand.theory.construct.Conversions.Box;
import dev.argand.train.Trainer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Narrow ReLU networks on a ring of three entries, trained as they grow deeper. Each depth starts
 * from the last, with new blocks near the identity.
 *
 * @param points how many depths to try
 * @param epochs how long each is trained
 */
record ConvolutionalClaims(Registry registry, RunSettings settings, int points, int epochs) {
  private static final int ENTRIES = 3;
  private static final int SAMPLES = 4096;
  private static final InputSpec RING = InputSpec.real(1, ENTRIES).wrapping();
  private static final LayerSpec NARROW = Layers.fcnn(1, 2, "relu");
  private static final LayerSpec POINTWISE = Layers.fcnn(8, 1, "relu");

  /** A target on the cube [−1, 1]³, or on the ball within it. */
  private record Task(UnaryOperator<double[]> target, boolean onBall) {
    List<Tensor> data(long seed) {
      SplittableRandom random = new SplittableRandom(seed);
      List<double[]> inputs =
          Stream.generate(() -> random.doubles(ENTRIES, -1, 1).toArray())
              .filter(x -> !onBall || norm(x) <= 1)
              .limit(SAMPLES)
              .toList();
      return List.of(tensor(inputs), tensor(inputs.stream().map(target).toList()));
    }

    private static Tensor tensor(List<double[]> rows) {
      Shape shape = rows.getFirst().length == 1 ? Shape.of(1) : RING.shape();
      return Tensor.real(
          shape.prepend(rows.size()), rows.stream().flatMapToDouble(Arrays::stream).toArray());
    }
  }

  private static double norm(double[] x) {
    return Math.sqrt(Arrays.stream(x).map(value -> value * value).sum());
  }

  List<Series.Panel> equivariant() {
    Task task =
        new Task(
            x ->
                IntStream.range(0, ENTRIES)
                    .mapToDouble(i -> x[i] + Math.sin(3 * x[(i + 1) % ENTRIES]) / 2)
                    .toArray(),
            false);
    // A kernel of 1 misses the whole term in the neighbour; one sign misses half of all.
    double neighbour = (0.5 - Math.sin(6) / 12) / 4;
    List<Network> residual = grown(task, depth -> Families.eqResCnn(RING, depth, NARROW));
    String target = "x[i] + sin(3 x[i+1]) / 2";
    return List.of(
        panel(
            target,
            series("eqresCNN", task, residual, 0, true),
            series(
                "eqCODE",
                task,
                grown(
                    task,
                    depth -> Families.eqCnn(RING, depth, Layers.flow(NARROW).with("steps", 1))),
                0,
                true),
            series(
                "kernel 1",
                task,
                grown(task, depth -> Families.eqResCnn(RING, depth, POINTWISE)),
                Math.sqrt(neighbour),
                true)),
        panel(
            target,
            series("eqCNN, 2 channels", task, plain(residual), 0, true),
            series(
                "eqCNN, 1 channel",
                task,
                grown(task, depth -> Families.eqCnn(RING, depth, NARROW)),
                Math.sqrt((1.0 / 3 + neighbour) / 2),
                true)));
  }

  Series.Panel kernelWitness() {
    Task task =
        new Task(
            x -> new double[] {x[0] * x[0] * x[1] + x[1] * x[1] * x[2] + x[2] * x[2] * x[0]},
            false);
    // The floor is the size of the part that changes sign when two entries swap.
    return panel(
        "sum of x[i]^2 x[i+1]",
        series(
            "resCNN, 4 channels",
            task,
            grown(task, depth -> Families.resCnn(RING, depth, Layers.fcnn(4, 2, "relu"), "mean")),
            0,
            true),
        series(
            "kernel 1",
            task,
            grown(task, depth -> Families.resCnn(RING, depth, POINTWISE, "mean")),
            Math.sqrt(2.0 / 45),
            true));
  }

  Series.Panel channelWitness() {
    Task task = new Task(x -> new double[] {norm(x)}, true);
    // The floor is that of the paper's equation 4.5, for p = 2 and three entries.
    return panel(
        "length of x",
        series(
            "CNN, 2 channels",
            task,
            plain(grown(task, depth -> Families.resCnn(RING, depth, NARROW, "mean"))),
            0,
            true),
        series(
            "1 channel and a bias",
            task,
            grown(task, depth -> Families.cnn(RING, depth, NARROW, "mean").then(Layers.dense(1))),
            0.0625,
            false));
  }

  private static Series.Panel panel(String target, Series... series) {
    return new Series.Panel(target, "blocks", "RMS error", List.of(series));
  }

  private List<Integer> depths() {
    return Stream.of(1, 4, 16, 64).limit(points).toList();
  }

  /** Deep plain networks of two channels do not train from random weights; Lemma 2.1 makes them. */
  private List<Network> plain(List<Network> residual) {
    return residual.stream()
        .map(network ->
            new Conversions(network, new Box(-1, 1), settings).toPlainOnBox(1e-3).network())
        .toList();
  }

  private List<Network> grown(Task task, IntFunction<Model> family) {
    List<Tensor> data = task.data(1);
    List<Network> trained = new ArrayList<>();
    for (int depth : depths()) {
      Model model =
          family
              .apply(depth)
              .withTrain(
                  Map.of(
                      "epochs",
                      epochs,
                      "batch",
                      256,
                      "learning-rate",
                      0.05 / Math.pow(depth, 0.75),
                      "schedule",
                      "cosine"));
      Network start = nearIdentity(Network.of(model, registry, depth, settings.precision()));
      trained.add(
          Trainer.of(
                  trained.isEmpty() ? start : start.withSomeWeights(trained.getLast().weights()),
                  settings)
              .fit(data.get(0), data.get(1)));
    }
    return trained;
  }

  /**
   * A branch starts small; a plain layer passes on its input, which the first one makes positive.
   */
  private static Network nearIdentity(Network network) {
    boolean plain =
        network.trace().steps().stream()
            .noneMatch(layer -> layer.is(Trait.RESIDUAL) || layer.is(Trait.FLOW));
    Map<String, Tensor> changed = new HashMap<>();
    network
        .weights()
        .forEach((key, value) -> {
          if (plain && key.startsWith("0.")) {
            double first = key.endsWith("weight") ? 1 : key.startsWith("0.0.") ? 0.5 : 0;
            changed.put(key, Tensor.generateReal(value.shape(), index -> index == 0 ? first : 0));
          } else if (key.endsWith(".2.weight")) {
            changed.put(key, Tensor.generateReal(value.shape(), index -> value.re(index) / 100));
          }
        });
    return network.withSomeWeights(changed);
  }

  private Series series(
      String family, Task task, List<Network> networks, double floor, boolean proven) {
    List<Tensor> fresh = task.data(2);
    List<Double> errors =
        networks.stream()
            .map(network ->
                Deviation.between(network.predictor(settings).predict(fresh.get(0)), fresh.get(1))
                    .rms())
            .toList();
    return new Series(family, depths(), errors, floor, proven);
  }
}
