package dev.argand.train.cluster;

import com.google.common.collect.Maps;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.loader.ExampleReader;
import dev.argand.train.loader.Labels;
import dev.argand.train.loader.Levels;
import dev.argand.train.loader.Preparation;
import dev.argand.train.settings.Keys;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has been read and compiled so far for one shard. */
public final class ShardState {
  private static final long SEED_STRIDE = 0x9E3779B97F4A7C15L;

  private final Problem problem;
  private final Dataset data;
  private final Optional<Dataset> heldOut;
  private final int index;
  private @Nullable Preparation read;
  private @Nullable ShardWorker worker;

  /** What only the whole data can tell. */
  record Whole(
      Map<String, List<String>> classes, List<Double> inputScales, List<Double> outputScales)
      implements Serializable {
    static Whole of(Network network) {
      return new Whole(
          Map.copyOf(Maps.toMap(network.model().outputNames(), network::classes)),
          network.inputScales().byChannel(),
          network.outputScales().byChannel());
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

  public ShardState(Problem whole, Dataset data, Optional<Dataset> heldOut, int index) {
    this.heldOut = heldOut;
    this.problem = whole.withTrain(Map.of(Keys.SEED.name(), whole.seed() + index * SEED_STRIDE));
    this.data = data;
    this.index = index;
  }

  @SuppressWarnings("NonApiType") // What a shard answers must be Serializable.
  HashMap<String, Labels.Seen> labels() {
    return ExampleReader.merge(
        ExampleReader.survey(problem, data),
        heldOut.map(held -> ExampleReader.survey(problem, held)).orElse(Map.of()));
  }

  Survey survey(Map<String, List<String>> classes) {
    Preparation loaders = read(classes);
    DataLoader loader = loaders.training();
    long held = loaders.validation().map(DataLoader::rows).orElse(0L);
    return new Survey(loader.inputs, loader.targets, loader.rows(), held, loader.steps(), 1);
  }

  /** This shard's number with a digest of its data. */
  @SuppressWarnings("NonApiType") // What a shard answers must be Serializable.
  TreeMap<Integer, String> digest(Whole whole) {
    return new TreeMap<>(Map.of(index, read(whole.classes).digest()));
  }

  private Preparation read(Map<String, List<String>> classes) {
    if (read == null) {
      ExampleReader reader =
          new ExampleReader(problem.with(problem.network().withClasses(classes)), Map.of());
      read = Preparation.read(problem, reader, data.aligning(Align.IGNORE), heldOut, index > 0);
    }
    return read;
  }

  ShardWorker worker(Whole whole) {
    if (worker == null) {
      Preparation loaders = read(whole.classes);
      Network network =
          problem
              .network()
              .withClasses(whole.classes)
              .withScales(new Scales(whole.inputScales), new Scales(whole.outputScales));
      worker = new ShardWorker(problem.with(network), loaders.training(), loaders.validation());
    }
    return worker;
  }
}
