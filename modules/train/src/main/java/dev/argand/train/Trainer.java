package dev.argand.train;

import static com.google.common.base.Preconditions.checkState;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.internal.Warnings;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.train.cluster.ShardedData;
import dev.argand.train.cluster.Shards;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.graph.FrozenNetworkLoss;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.Preparation;
import dev.argand.train.loop.DataObjective;
import dev.argand.train.loop.EarlyPlan;
import dev.argand.train.loop.TrainingPlan;
import dev.argand.train.optim.Objective;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Trains a network as its model's {@linkplain Train settings} say. Immutable. The same seed,
 * machine and thread count give the same bits.
 *
 * {@snippet :
 * Network trained = Trainer.of(Network.of(model)).fit(Examples.of(input, target));
 * }
 */
public final class Trainer {
  private final Problem problem;
  private final Optional<Dataset> validation;
  private final List<Callback> callbacks;
  private final Optional<Checkpoint> checkpoint;
  private final EarlyPlan early;

  private Trainer(
      Problem problem,
      Optional<Dataset> validation,
      List<Callback> callbacks,
      Optional<Checkpoint> checkpoint,
      EarlyPlan early) {
    this.early = early;
    this.problem = problem;
    this.validation = validation;
    this.callbacks = callbacks;
    this.checkpoint = checkpoint;
  }

  /** A trainer on the fastest backend, in single precision, on every core. */
  public static Trainer of(Network network) {
    return of(network, RunSettings.defaults());
  }

  /** A trainer that starts from this network's weights. */
  public static Trainer of(Network network, RunSettings run) {
    return new Trainer(
        Problem.of(network, run), Optional.empty(), List.of(), Optional.empty(), new EarlyPlan());
  }

  /** This trainer with validation data, in place of any {@code validation} split. */
  public Trainer validatingOn(Dataset data) {
    return new Trainer(problem, Optional.of(data), callbacks, checkpoint, early);
  }

  /** This trainer with one more callback. */
  public Trainer calling(Callback callback) {
    List<Callback> all = Stream.concat(callbacks.stream(), Stream.of(callback)).toList();
    return new Trainer(problem, validation, all, checkpoint, early);
  }

  /** This trainer going on from a checkpoint; one of another run is refused at the start. */
  public Trainer resuming(Checkpoint from) {
    return new Trainer(problem, validation, callbacks, Optional.of(from), early);
  }

  /**
   * This trainer for a predistorter. The target is what the amplifier is to put out, over the gain:
   * usually the input again.
   */
  public Trainer through(Predistortion chain) {
    chain.checkFits(problem.network());
    if (!problem.scored().model().outputNames().equals(problem.network().model().outputNames())) {
      throw new ArgandException(
          "the loss of a predistorter is on the amplifier's output alone, with no mask and no named value");
    }
    Problem chained =
        problem
            .with(chain.limited(problem.network()))
            .with(
                new FrozenNetworkLoss(
                    chain.amplifier(),
                    chain.gain(),
                    problem.settings().loss().plugin(),
                    problem.network().inputBundle()));
    return new Trainer(chained, validation, callbacks, checkpoint, early);
  }

  /** Trains on two arrays whose shapes say what they are. */
  public Network fit(Tensor input, Tensor target) {
    return fit(Examples.of(input, target));
  }

  /**
   * Trains to the end.
   *
   * @throws DivergedException if the loss stops being finite
   */
  public Network fit(Dataset data) {
    return start(data).finish();
  }

  /** Reads and checks the data, and gives a run that has taken no step yet. */
  public Training start(Dataset data) {
    return start(
        () -> TrainingPlan.of(planWhile(() -> Preparation.of(problem, data, validation)), early));
  }

  /**
   * Gives what {@code reading} does, such as opening a large table. If that takes a while, another
   * thread meanwhile plans the step for samples of the declared shape, so that training starts
   * sooner. {@link #start(Dataset)} does so itself while it reads. Results are the same either way.
   */
  public <T> T planWhile(Supplier<T> reading) {
    return early.during(problem, reading);
  }

  /**
   * This trainer for another network, such as its own with the notes that reading the data gave. It
   * keeps what it has planned.
   *
   * @throws IllegalStateException if {@link #through} has been called, which must come after this
   */
  public Trainer on(Network other) {
    checkState(!(problem.loss() instanceof FrozenNetworkLoss), "the amplifier is given already");
    return new Trainer(Problem.of(other, problem.run()), validation, callbacks, checkpoint, early);
  }

  /**
   * As {@link #start(Dataset)}, on data that stay where they are. A full-batch optimiser works as
   * on one machine. With any other, a step of the run is a round: each shard takes up to {@code
   * stepsPerRound} steps of its own, and the results are averaged.
   */
  public Training start(Cluster cluster, int stepsPerRound) {
    if (stepsPerRound < 1) {
      throw new ArgandException("a round has at least 1 step, not " + stepsPerRound);
    }
    return start(() -> survey(cluster).plan(stepsPerRound));
  }

  private void requireLossThatAddsUp() {
    Optional<String> ratio =
        problem
            .settings()
            .weighted()
            .flatMap(sum -> sum.termThatDoesNotAddUp(problem.settings().loss().options()));
    if (ratio.isPresent()) {
      throw new ArgandException(
          "the term '%s' of the loss is a ratio whose divisor depends on the data, so a full-batch optimiser cannot add it to others; use adam, or a plain mean such as mse, with no mask, class weights or ignored label"
              .formatted(ratio.get()));
    }
  }

  private Training start(Supplier<TrainingPlan> plan) {
    if (problem.settings().isFullBatch()) {
      requireLossThatAddsUp();
    }
    List<String> idle = problem.settings().idleKeys();
    if (!idle.isEmpty()) {
      Warnings.log(Trainer.class, "no effect with these settings: " + String.join(", ", idle));
    }
    Training training = new Training(plan.get(), callbacks);
    checkpoint.ifPresent(training::restore);
    return training;
  }

  private ShardedData survey(Cluster cluster) {
    problem.network().requireRanges();
    if (validation.isPresent() || problem.loss() instanceof FrozenNetworkLoss) {
      throw new ArgandException(
          "a cluster takes neither an amplifier to train through nor validation data of its own; 'validation: 0.2' holds out a part of each shard");
    }
    return new ShardedData(
        problem,
        new Shards() {
          @Override
          public <R extends Serializable> R run(Work<R> work, Merge<R> merge, long numbers) {
            return cluster.run(new Cluster.Job<>(work, merge, numbers));
          }
        });
  }

  /** The loss on these data as a function of the learned weights, with no weight decay. */
  public Objective objective(Dataset data) {
    requireLossThatAddsUp();
    problem.network().requireRanges();
    Preparation ready = Preparation.of(problem, data, validation);
    return new DataObjective(ready.problem(), ready.training());
  }

  /** As {@link #objective(Dataset)}, on the data of all shards. */
  public Objective objective(Cluster cluster) {
    requireLossThatAddsUp();
    return survey(cluster);
  }

  /** The optimiser alone, for a hand-written loop. */
  public Learner learner() {
    return new Learner(problem);
  }
}
