package dev.argand.spark;

import com.google.common.collect.Iterators;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.train.data.Data;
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
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/**
 * Deals training data evenly to shards. Averaging local steps needs each shard to be a fair sample,
 * however the rows were sorted, and a shard that is made again must have the same rows in the same
 * order.
 */
record Sharding(Broadcast<Shipment> shipment, ColumnReader input, ColumnReader target)
    implements Serializable {
  private static final long MOST_NUMBERS_PER_SHARD = 1 << 26;

  /** A partition for each shard. {@code wanted} is their number, or 0 to choose it. */
  static JavaRDD<Part> deal(
      Dataset<?> data,
      Columns columns,
      String label,
      Network network,
      Precision precision,
      Broadcast<Shipment> shipment,
      int wanted) {
    Column[] used =
        Stream.of(columns.features(), label, columns.position(), columns.recording())
            .filter(name -> !name.isEmpty())
            .distinct()
            .map(Columns::named)
            .toArray(Column[]::new);
    Dataset<Row> rows = data.select(used);
    StructType schema = rows.schema();
    Sharding sharding =
        new Sharding(
            shipment,
            columns.inputs(schema, network, precision),
            columns.targets(schema, label, network, precision));
    int slots = Stages.slots(data.sparkSession());
    double numbers =
        Stream.of(network.trace().input(), network.trace().output())
            .mapToDouble(node -> (double) node.shape().size() * node.domain().parts())
            .sum();
    if (!columns.isRecording()) {
      int shards = wanted > 0 ? wanted : count(slots, numbers * (double) rows.count());
      // Spark deals in turn from sorted partitions, so the rows of a shard do not depend on timing.
      return rows.repartition(shards)
          .sortWithinPartitions(functions.xxhash64(used))
          .javaRDD()
          .mapPartitions(sharding::samples);
    }
    Places places = Places.of(schema, columns);
    Timeline timeline = new Timeline(rows.javaRDD(), places, sharding.input);
    Shape declared = network.model().input().shape();
    int shards =
        wanted > 0
            ? wanted
            : count(slots, numbers / declared.get(1) * (double) timeline.instants());
    // Segments are counted from a recording's start, so a recording that has them stays whole.
    Reach reach =
        network.model().train().containsKey("segment") ? Reach.ALL : network.reach().getFirst();
    Chunks chunks = Chunks.of(reach, timeline.stretchSize(shards, declared.get(0)));
    Shape output = network.trace().output().shape();
    int channels = output.get(0);
    return timeline
        .stretches(chunks, shards, row -> sharding.signals(row, channels), false)
        .flatMap(Sharding::parts);
  }

  /** Whole waves of tasks, and enough of them for a shard to fit in one. */
  private static int count(int slots, double numbers) {
    return slots * (int) Math.max(1, Math.ceil(numbers / MOST_NUMBERS_PER_SHARD / slots));
  }

  private Iterator<Part> samples(Iterator<Row> rows) {
    Network network = shipment.value().predictor().network();
    Map<Shape, Shape> outputs = new HashMap<>();
    return Iterators.transform(
        new Batches(rows, input, network),
        batch -> {
          Shape output =
              outputs.computeIfAbsent(
                  batch.inputs().shape().from(1),
                  shape -> input.trace(network, shape).output().shape());
          List<Packed> targets =
              batch.rows().stream().map(row -> target.target(row, output)).toList();
          if (targets.stream().map(Packed::shape).distinct().count() > 1) {
            throw target.blame(
                new ArgandException(
                    "some rows have labels and others one-hot values of shape " + output));
          }
          return new Part(0, batch.inputs(), Packed.stack(targets), Data.Form.ARRAY, 0, 0);
        });
  }

  private Packed[] signals(Row row, int channels) {
    Packed signal = input.input(row);
    return new Packed[] {signal, target.target(row, Shape.of(channels, signal.length()))};
  }

  private static Iterator<Part> parts(Stretch stretch) {
    Chunk chunk = stretch.chunk();
    Packed input = stretch.join(0);
    Packed target = stretch.join(1);
    return chunk.valid().stream()
        .filter(valid -> valid.length() > 0)
        .map(valid ->
            new Part(
                stretch.number(),
                input,
                target,
                Data.Form.RECORDING,
                chunk.offset(valid.from()),
                chunk.width() - chunk.offset(valid.to())))
        .iterator();
  }
}
