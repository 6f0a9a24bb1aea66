package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.internal.Warnings;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.optim.Objective;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Trains a network as its model's {@linkplain Settings settings} say. Immutable. The same seed,
 * machine and thread count give the same bits.
 *
 * {@snippet :
 * Network trained = Trainer.of(Network.of(model)).fit(Examples.of(input, target));
 * }
 */
public final class Trainer {
  private final Task task;
  private final Optional<Dataset> validation;
  private final List<Callback> callbacks;
  private final Optional<Checkpoint> checkpoint;

  private Trainer(
      Task task,
      Optional<Dataset> validation,
      List<Callback> callbacks,
      Optional<Checkpoint> checkpoint) {
    this.task = task;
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
    Task task = new Task(network, Settings.of(network.model()).options(), run, Optional.empty());
    return new Trainer(task, Optional.empty(), List.of(), Optional.empty());
  }

  /** This trainer with validation data, in place of any {@code validation} split. */
  public Trainer validatingOn(Dataset data) {
    return new Trainer(task, Optional.of(data), callbacks, checkpoint);
  }

  /** This trainer with one more callback. */
  public Trainer calling(Callback callback) {
    List<Callback> all = Stream.concat(callbacks.stream(), Stream.of(callback)).toList();
    return new Trainer(task, validation, all, checkpoint);
  }

  /** This trainer going on from a checkpoint; one of another run is refused at the start. */
  public Trainer resuming(Checkpoint from) {
    return new Trainer(task, validation, callbacks, Optional.of(from));
  }

  /** This trainer for a predistorter. Give it the signal as both input and target. */
  public Trainer through(Predistortion chain) {
    chain.checkFits(task.network());
    Task chained = new Task(task.network(), task.options(), task.run(), Optional.of(chain));
    return new Trainer(chained, validation, callbacks, checkpoint);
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
    return start(() -> Preparation.of(task, data, validation).course());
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
    return start(() -> survey(cluster).course(stepsPerRound));
  }

  private Training start(Supplier<Course> course) {
    List<String> idle = Settings.of(task.network().model()).idleKeys();
    if (!idle.isEmpty()) {
      Warnings.log(Trainer.class, "no effect with these settings: " + String.join(", ", idle));
    }
    Training training = new Training(course.get(), callbacks);
    checkpoint.ifPresent(training::restore);
    return training;
  }

  private ShardedData survey(Cluster cluster) {
    if (validation.isPresent() || task.through().isPresent()) {
      throw new ArgandException(
          "a cluster takes neither an amplifier to train through nor validation data of its own; 'validation: 0.2' holds out a part of each shard");
    }
    return new ShardedData(task, cluster);
  }

  /** The loss on these data as a function of the learned weights, with no weight decay. */
  public Objective objective(Dataset data) {
    Preparation ready = Preparation.of(task, data, validation);
    return new DataObjective(ready.task(), ready.training());
  }

  /** As {@link #objective(Dataset)}, on the data of all shards. */
  public Objective objective(Cluster cluster) {
    return survey(cluster);
  }

  /** The optimiser alone, for a hand-written loop. */
  public Learner learner() {
    return new Learner(task);
  }

  /**
   * The step of training on one batch of random data, to be timed; each call takes it again and
   * gives the loss. For a full-batch optimiser it is one evaluation of the loss and gradient.
   */
  public DoubleSupplier rehearsal(int batch) {
    return Rehearsal.of(task, batch);
  }
}
