package dev.argand.train;

import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Scales;
import dev.argand.train.data.Dataset;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One part of a {@link Cluster}'s data, with what has been read and compiled for it so far. */
public final class Shard {
  private static final long SEED_STRIDE = 0x9E3779B97F4A7C15L;

  private final Task task;
  private final Dataset data;
  private final int index;
  private @Nullable Preparation read;
  private @Nullable ShardWorker worker;

  /** What only the whole data can tell. */
  record Whole(List<String> classes, List<Double> inputScales, List<Double> outputScales)
      implements Serializable {
    static Whole of(Network network) {
      return new Whole(
          network.classes(), network.inputScales().byChannel(), network.outputScales().byChannel());
    }
  }

  /**
   * The sizes of some shards.
   *
   * @param steps the batches in an epoch of the largest
   */
  record Survey(Levels inputs, Levels targets, long rows, long heldRows, long steps, int shards)
      implements Serializable {
    Survey plus(Survey other) {
      return new Survey(
          inputs.plus(other.inputs),
          targets.plus(other.targets),
          rows + other.rows,
          heldRows + other.heldRows,
          Math.max(steps, other.steps),
          shards + other.shards);
    }
  }

  /**
   * A shard for one trainer's network and settings. The data may be empty.
   *
   * @param index its number, from 0, which gives it an order, a split and noise of its own
   */
  public Shard(Network network, RunSettings run, Dataset data, int index) {
    long seed = Settings.of(network.model()).seed() + index * SEED_STRIDE;
    Network own = network.withTrain(Map.of(Keys.SEED.name(), seed));
    this.task = new Task(own, Settings.of(own.model()).options(), run, Optional.empty());
    this.data = data;
    this.index = index;
  }

  Labels.Seen labels() {
    return ExampleReader.survey(task.network(), task.options(), data);
  }

  Survey survey(List<String> classes) {
    Preparation feeds = read(classes);
    Feed feed = feeds.training();
    long held = feeds.validation().map(Feed::rows).orElse(0L);
    return new Survey(
        feed.inputs,
        feed.targets,
        feed.rows(),
        held,
        feed.steps(task.options().get(Keys.BATCH)),
        1);
  }

  private Preparation read(List<String> classes) {
    if (read == null) {
      ExampleReader reader =
          new ExampleReader(
              task.network().withClasses(classes), task.options(), Labels.Seen.NOTHING);
      read = Preparation.read(task, reader, data, Optional.empty(), index > 0 || data.parts() > 1);
    }
    return read;
  }

  ShardWorker worker(Whole whole) {
    if (worker == null) {
      Preparation feeds = read(whole.classes);
      Network network =
          task.network()
              .withClasses(whole.classes)
              .withScales(new Scales(whole.inputScales), new Scales(whole.outputScales));
      worker = new ShardWorker(task.with(network), feeds.training(), feeds.validation());
    }
    return worker;
  }
}
