package dev.argand.spark;

import com.google.common.collect.Iterators;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.spark.column.Batches;
import dev.argand.spark.column.ColumnPath;
import dev.argand.spark.column.ColumnReader;
import dev.argand.spark.column.Columns;
import dev.argand.spark.column.PackedArray;
import dev.argand.spark.column.Positions;
import dev.argand.spark.recording.GatheredChunk;
import dev.argand.spark.recording.Recordings;
import dev.argand.train.Shard;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/**
 * Deals training data evenly to shards. Averaging local steps needs each shard to be a fair sample,
 * however the rows were sorted, and a shard that is made again must have the same rows in the same
 * order.
 */
record Sharding(Broadcast<BroadcastNetwork> sent, ColumnReader input, ColumnReader target)
    implements Serializable {
  private static final long MOST_NUMBERS_PER_SHARD = 1 << 26;

  /** A partition for each shard. {@code wanted} is their number, or 0 to choose it. */
  static JavaRDD<ShardPart> deal(
      Dataset<?> data,
      Columns columns,
      String label,
      Network network,
      Precision precision,
      Broadcast<BroadcastNetwork> sent,
      int wanted) {
    Column[] used =
        Stream.of(columns.features(), label, columns.position(), columns.recording())
            .filter(name -> !name.isEmpty())
            .distinct()
            .map(name -> ColumnPath.of(data.schema(), name).column().as(name))
            .toArray(Column[]::new);
    Dataset<Row> rows = data.select(used);
    StructType schema = rows.schema();
    Sharding sharding =
        new Sharding(
            sent,
            columns.inputs(schema, network, precision),
            columns.targets(schema, label, network, precision));
    int slots = Stages.slots(data.sparkSession());
    double numbers =
        Stream.of(network.trace().input(), network.trace().output())
            .mapToDouble(node -> (double) node.shape().size() * node.domain().parts())
            .sum();
    if (!columns.isRecording()) {
      int shards = wanted > 0 ? wanted : count(slots, numbers * (double) rows.count());
      return dealt(rows, shards).javaRDD().mapPartitions(sharding::samples);
    }
    Positions positions = Positions.of(schema, columns);
    Recordings recordings = new Recordings(rows.javaRDD(), positions, sharding.input);
    Shape declared = network.model().input().shape();
    int shards =
        wanted > 0
            ? wanted
            : count(slots, numbers / declared.get(1) * (double) recordings.instants());
    Chunks chunks =
        Chunks.of(Shard.neighbours(network), recordings.chunkSize(shards, declared.get(0)));
    Shape output = network.trace().output().shape();
    int channels = output.get(0);
    return recordings
        .chunks(chunks, shards, row -> sharding.signals(row, channels), false)
        .flatMap(Sharding::parts);
  }

  /**
   * A row's shard and its place there follow from its content alone, and so not from the order or
   * the partitions of the table. Equal rows are numbered, and go to the shards in turn.
   */
  private static Dataset<Row> dealt(Dataset<Row> rows, int shards) {
    Column content = functions.xxhash64(functions.col("row"));
    Column copy = functions.row_number().over(Window.partitionBy("hash").orderBy("hash"));
    Column first = functions.pmod(functions.col("hash"), functions.lit(shards));
    Column shard = functions.pmod(first.plus(functions.col("copy")), functions.lit(shards));
    return rows.select(functions.struct("*").as("row"))
        .withColumn("hash", content)
        .withColumn("copy", copy)
        .repartitionById(shards, shard.cast("int"))
        .sortWithinPartitions(functions.xxhash64(functions.col("hash"), functions.col("copy")))
        .select("row.*");
  }

  /** Whole waves of tasks, and enough of them for a shard to fit in one. */
  private static int count(int slots, double numbers) {
    return slots * (int) Math.max(1, Math.ceil(numbers / MOST_NUMBERS_PER_SHARD / slots));
  }

  private Iterator<ShardPart> samples(Iterator<Row> rows) {
    Network network = sent.value().predictor().network();
    Map<Shape, Shape> outputs = new HashMap<>();
    return Iterators.transform(
        new Batches(rows, input, network),
        batch -> {
          Shape output =
              outputs.computeIfAbsent(
                  batch.inputs().shape().from(1),
                  shape -> input.trace(network, shape).output().shape());
          List<PackedArray> targets =
              batch.rows().stream().map(row -> target.target(row, output)).toList();
          if (targets.stream().map(PackedArray::shape).distinct().count() > 1) {
            throw target.blame(
                new ArgandException(
                    "some rows have labels and others one-hot values of shape " + output));
          }
          return new ShardPart(0, batch.inputs(), PackedArray.stack(targets));
        });
  }

  private PackedArray[] signals(Row row, int channels) {
    PackedArray signal = input.input(row);
    return new PackedArray[] {signal, target.target(row, Shape.of(channels, signal.length()))};
  }

  private static Iterator<ShardPart> parts(GatheredChunk gathered) {
    Chunk chunk = gathered.chunk();
    PackedArray input = gathered.join(0);
    PackedArray target = gathered.join(1);
    long length = gathered.recording().length;
    if (chunk.width() == length) {
      return List.of(new ShardPart(gathered.number(), input, target)).iterator();
    }
    return chunk.valid().stream()
        .filter(valid -> valid.length() > 0)
        .map(valid ->
            new ShardPart(
                gathered.number(),
                input,
                target,
                chunk.offset(valid.from()),
                chunk.width() - chunk.offset(valid.to()),
                valid.from(),
                length))
        .iterator();
  }
}
