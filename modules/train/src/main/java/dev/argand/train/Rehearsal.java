package dev.argand.train;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Limits;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.LongToDoubleFunction;

/** The trainer's own step, again and again, on one batch of random data. */
final class Rehearsal implements DoubleSupplier {
  private final Descent descent;
  private final LongToDoubleFunction rates;
  private final Tally tally = new Tally();
  private long step;

  private Rehearsal(Descent descent, double rate) {
    this.descent = descent;
    this.rates = _ -> rate;
  }

  static DoubleSupplier of(Task given, int batch) {
    Network network = given.network().withTrain(Map.of(Keys.BATCH.name(), batch));
    Task task =
        new Task(network, Settings.of(network.model()).options(), given.run(), given.through());
    Block block = random(task, batch);
    Feed feed = new Feed(1, _ -> block, task.framing(), 0);
    if (task.options().get(Keys.OPTIMIZER).isFullBatch()) {
      DataObjective objective = new DataObjective(task, feed);
      double[] weights = objective.vector.pack(network.weights());
      return () -> objective.slope(weights).loss();
    }
    return new Rehearsal(new MiniBatchDescent(task, feed), task.options().get(Keys.LEARNING_RATE));
  }

  private static Block random(Task task, int batch) {
    Node input = task.network().trace().input();
    Node output = task.network().trace().output();
    double numbers = 2.0 * batch * ((double) input.shape().size() + output.shape().size());
    Limits.checkMemory(2 * numbers * Double.BYTES, "a batch of " + batch);
    SplittableRandom random = new SplittableRandom(task.seed());
    Initializer normal = Initializer.normal(1);
    Shape shape = output.shape().prepend(batch);
    Tensor target =
        task.loss().isCategorical()
            ? Tensor.generateReal(shape.with(1, 1), _ -> random.nextInt(shape.get(1)))
            : task.loss().isBinary()
                ? Tensor.generateReal(shape, _ -> random.nextInt(2))
                : normal.create(shape, output.domain(), random);
    return Block.samples(
        normal
            .create(input.shape().prepend(batch), input.domain(), random)
            .to(task.run().precision()),
        target.to(task.run().precision()));
  }

  @Override
  public double getAsDouble() {
    return descent.step(step++, rates, tally);
  }
}
