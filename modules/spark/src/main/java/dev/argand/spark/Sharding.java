package dev.argand.spark;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.spark.column.Batches;
import dev.argand.spark.column.ColumnPath;
import dev.argand.spark.column.ColumnReader;
import dev.argand.spark.column.Columns;
import dev.argand.spark.column.InputColumns;
import dev.argand.spark.column.PackedArray;
import dev.argand.spark.column.Positions;
import dev.argand.spark.recording.GatheredChunk;
import dev.argand.spark.recording.Recordings;
import dev.argand.train.Cluster.Shard;
import dev.argand.train.data.internal.BlockReader;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Deals training data evenly to shards. Averaging local steps needs each shard to be a fair sample,
 * however the rows were sorted, and a shard that is made again must have the same rows in the same
 * order.
 */
final class Sharding {
  private static final long MOST_NUMBERS_PER_SHARD = 1 << 26;

  /** The longest part of a recording that the search for an offset correlates. */
  private static final int INSTANTS_COMPARED = 1 << 18;

  private final Dataset<Row> rows;
  private final Columns columns;
  private final Map<String, String> labels;
  private final Network network;
  private final Readers readers;

  /** What the executors need to turn rows into parts. */
  private record Readers(
      Broadcast<BroadcastNetwork> sent, InputColumns input, Map<String, ColumnReader> targets)
      implements Serializable {
    /** A shard's rows, in batches. */
    Iterator<ShardPart> samples(Iterator<Row> dealt) {
      Network network = sent.value().predictor().network();
      Map<Shape, Map<String, Node>> outputs = new HashMap<>();
      return Iterators.transform(
          new Batches(dealt, input, network, Dealer::isHeldOut),
          batch -> {
            Map<String, Node> own =
                outputs.computeIfAbsent(
                    batch.inputs().shape().from(1), shape -> input.trace(network, shape).outputs());
            return new ShardPart(
                0,
                Dealer.isHeldOut(batch.rows().getFirst()),
                input.byName(batch.inputs()),
                Maps.transformEntries(
                    targets,
                    (name, target) ->
                        stacked(
                            target, batch.rows(), Objects.requireNonNull(own.get(name)).shape())));
          });
    }

    private static PackedArray stacked(ColumnReader target, List<Row> rows, Shape output) {
      List<PackedArray> cells = rows.stream().map(row -> target.target(row, output)).toList();
      if (cells.stream().map(PackedArray::shape).distinct().count() > 1) {
        throw target.blame(
            new ArgandException(
                "some rows have labels and others one-hot values of shape " + output));
      }
      return PackedArray.stack(cells);
    }

    /** A whole recording, or an excerpt for each range that the chunk answers for. */
    Iterator<ShardPart> excerpts(GatheredChunk gathered) {
      Chunk chunk = gathered.chunk();
      Map<String, PackedArray> signal = input.recordingByName(gathered.input());
      // Without padding, a chunk has no outputs for its last instants.
      long outputs = sent.value().predictor().network().outputLength(chunk.width());
      Map<String, PackedArray> wanted =
          Maps.toMap(targets.keySet(), _ -> gathered.target().slice(0, (int) outputs));
      long length = gathered.recording().length;
      if (chunk.width() == length) {
        return List.of(new ShardPart(gathered.number(), false, signal, wanted)).iterator();
      }
      return chunk.valid().stream()
          .filter(valid -> valid.length() > 0)
          .map(valid -> {
            int before = chunk.offset(valid.from());
            int after = chunk.width() - chunk.offset(valid.to());
            return new ShardPart(
                gathered.number(), false, signal, wanted, before, after, valid.from(), length);
          })
          .iterator();
    }
  }

  Sharding(
      Dataset<?> data,
      Columns columns,
      String label,
      Network network,
      Precision precision,
      Broadcast<BroadcastNetwork> sent) {
    Map<String, String> features = columns.inputNames(data.schema(), network);
    this.labels = Columns.targetNames(data.schema(), label, network);
    Column[] used =
        Streams.concat(
                features.values().stream(),
                labels.values().stream(),
                Stream.of(columns.position(), columns.recording()))
            .filter(name -> !name.isEmpty())
            .distinct()
            .map(name -> ColumnPath.of(data.schema(), name).column().as(name))
            .toArray(Column[]::new);
    this.rows = data.select(used);
    this.columns = columns;

    this.network = network;
    this.readers =
        new Readers(
            sent,
            columns.inputs(rows.schema(), features, network, precision),
            Columns.targets(rows.schema(), labels, network, precision));
  }

  /**
   * A partition for each shard.
   *
   * @param wanted their number, or 0 to choose it
   * @param checksOffset whether a target recording that the model cannot follow is refused
   */
  JavaRDD<ShardPart> deal(int wanted, boolean checksOffset) {
    return columns.isRecording() ? recordings(wanted, checksOffset) : samples(wanted);
  }

  private JavaRDD<ShardPart> samples(int wanted) {
    Settings settings = Settings.of(network);
    // Counting is a pass over the table.
    long count = wanted == 0 || settings.get(Keys.VALIDATION) > 0 ? rows.count() : 0;
    Column stratum =
        labels.entrySet().stream()
            .filter(label ->
                network.logits(label.getKey()).classifies()
                    && Objects.requireNonNull(network.trace().outputs().get(label.getKey()))
                            .shape()
                            .rank()
                        == 1)
            .findFirst()
            .map(label -> ColumnPath.of(rows.schema(), label.getValue()).column())
            .orElse(functions.lit(0));
    Dealer.HoldOut holdOut =
        new Dealer.HoldOut(settings.get(Keys.VALIDATION), settings.seed(), stratum, count);
    return Dealer.deal(rows, shards(wanted, (double) count), holdOut)
        .javaRDD()
        .mapPartitions(readers::samples);
  }

  private ColumnReader onlyTarget() {
    return Iterables.getOnlyElement(readers.targets.values());
  }

  private JavaRDD<ShardPart> recordings(int wanted, boolean checksOffset) {
    if (labels.size() != 1 || !network.outputBundle().isSingle()) {
      throw new ArgandException(
          "recordings in a table train a model with one output and its target; for others, leave positionCol unset and give each sample a row");
    }
    Recordings recordings =
        new Recordings(rows.javaRDD(), Positions.of(rows.schema(), columns), readers.input);
    Shape declared = network.model().input().shape();
    int shards = shards(wanted, (double) recordings.instants() / declared.get(1));
    Chunks chunks = recordings.cut(Shard.neighbours(network), shards, declared.get(0));
    if (checksOffset && recordings.instants() > 0 && canBeOffset(declared)) {
      refuseOffset(recordings.sample(INSTANTS_COMPARED));
    }
    return recordings.forTraining(chunks, shards, onlyTarget(), network).flatMap(readers::excerpts);
  }

  /** Whether the target is a signal with the input's instants, wherever that ends. */
  private boolean canBeOffset(Shape declared) {
    long length = declared.get(1);
    return !network.logits().classifies()
        && network.trace().output().shape().get(1) == length
        && network.reach().getFirst().period() == 1;
  }

  /** Asks the trainer's own reader, which on a shard sees too little of a recording to tell. */
  private void refuseOffset(Recordings sample) {
    ShardPart whole =
        sample
            .forTraining(Chunks.of(Reach.ALL, 1), 1, onlyTarget(), network)
            .flatMap(readers::excerpts)
            .first();
    Network unaligned = network.withAligned(false);
    BlockReader reader = new BlockReader(unaligned, unaligned.logits().target());
    var _ = Corpus.read(unaligned, whole.examples(), reader::read, Corpus.Use.TRAINING);
  }

  /** Whole waves of tasks, and enough of them for a shard to fit in one. */
  private int shards(int wanted, double declaredSamples) {
    int slots = Stages.slots(rows.sparkSession());
    double numbersPerSample =
        Stream.of(network.trace().input(), network.trace().output())
            .mapToDouble(node -> (double) node.shape().size() * node.domain().parts())
            .sum();
    double waves = Math.ceil(numbersPerSample * declaredSamples / MOST_NUMBERS_PER_SHARD / slots);
    return wanted > 0 ? wanted : slots * (int) Math.max(1, waves);
  }
}
