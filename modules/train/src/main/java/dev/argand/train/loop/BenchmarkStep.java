package dev.argand.train.loop;

import com.google.common.collect.Iterables;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.internal.Limits;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.settings.Keys;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import java.util.function.LongToDoubleFunction;
import java.util.function.Supplier;

/** The trainer's own step, again and again, on one batch of random data. */
public final class BenchmarkStep implements DoubleSupplier {
  private final DoubleSupplier step;
  private final Supplier<Executable> executable;

  private BenchmarkStep(DoubleSupplier step, Supplier<Executable> executable) {
    this.step = step;
    this.executable = executable;
  }

  /** For a full-batch optimiser, the step is one evaluation of the loss and its gradient. */
  public static BenchmarkStep of(Network network, RunSettings run, int batch) {
    Problem problem = Problem.of(network.withTrain(Map.of(Keys.BATCH.name(), batch)), run);
    DataLoader loader =
        new DataLoader(Corpus.of(network.withAligned(false), random(problem, batch)), problem);
    if (problem.settings().isFullBatch()) {
      DataObjective objective = new DataObjective(problem, loader);
      double[] weights = objective.vector.pack(network.weights());
      return new BenchmarkStep(() -> objective.slope(weights).loss(), objective::executable);
    }
    MiniBatchLoop loop = new MiniBatchLoop(problem, loader);
    double rate = problem.settings().get(Keys.LEARNING_RATE);
    RunningLoss running = new RunningLoss();
    AtomicLong number = new AtomicLong();
    LongToDoubleFunction rates = _ -> rate;
    return new BenchmarkStep(
        () -> loop.step(number.getAndIncrement(), rates, running), loop::executable);
  }

  /** The compiled step. */
  public Executable executable() {
    return executable.get();
  }

  static Block random(Problem problem, int batch) {
    Node input = problem.network().trace().input();
    Network scored = problem.scored();
    Node output = scored.trace().output();
    double numbers = 2.0 * batch * ((double) input.shape().size() + output.shape().size());
    Limits.checkMemory(2 * numbers * Double.BYTES, "a batch of " + batch);
    SplittableRandom random = new SplittableRandom(problem.seed());
    Initializer normal = Initializer.normal(1);
    Map<String, Tensor> targets = new HashMap<>();
    problem
        .settingsByOutput()
        .forEach((name, settings) -> {
          Node own = Objects.requireNonNull(scored.trace().outputs().get(name));
          Shape shape = own.shape().prepend(batch);
          targets.put(
              name,
              switch (settings.loss().plugin().target()) {
                case CLASSES ->
                    Tensor.generateReal(shape.with(1, 1), _ -> random.nextInt(shape.get(1)));
                case BINARY -> Tensor.generateReal(shape, _ -> random.nextInt(2));
                case VALUES -> normal.create(shape, own.domain(), random);
              });
        });
    Tensor target =
        problem.settings().weighted().isPresent()
            ? scored.outputBundle().packBatches(targets, output.shape().prepend(batch))
            : Iterables.getOnlyElement(targets.values());
    return new Block(
        normal
            .create(input.shape().prepend(batch), input.domain(), random)
            .to(problem.run().precision()),
        target.to(problem.run().precision()),
        false);
  }

  @Override
  public double getAsDouble() {
    return step.getAsDouble();
  }
}
