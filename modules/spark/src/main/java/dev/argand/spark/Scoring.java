package dev.argand.spark;

import com.google.common.collect.Iterators;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.internal.Chunks;
import dev.argand.spark.column.Batches;
import dev.argand.spark.column.InputColumns;
import dev.argand.spark.column.OutputColumns;
import dev.argand.spark.column.PackedArray;
import dev.argand.spark.column.Positions;
import dev.argand.spark.recording.GatheredChunk;
import dev.argand.spark.recording.Recordings;
import dev.argand.spark.recording.RowSlice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;

/** Adds a network's outputs to rows. */
record Scoring(Broadcast<BroadcastNetwork> sent, InputColumns input, OutputColumns output)
    implements Serializable {
  private static final int INSTANTS_PER_TASK = 1 << 21;

  /** Lazy, and with no shuffle. */
  Dataset<Row> samples(Dataset<Row> rows) {
    return withMetadata(
        rows.mapPartitions(
            (MapPartitionsFunction<Row, Row>) this::partition, Encoders.row(output.schema())));
  }

  /** Puts back the columns' metadata, which mapPartitions drops. Two may share a name. */
  private Dataset<Row> withMetadata(Dataset<Row> scored) {
    StructField[] fields = output.schema().fields();
    String[] unique = new String[fields.length];
    Arrays.setAll(unique, at -> "c" + at);
    Column[] described = new Column[fields.length];
    Arrays.setAll(
        described, at -> functions.col(unique[at]).as(fields[at].name(), fields[at].metadata()));
    return scored.toDF(unique).select(described);
  }

  private Iterator<Row> partition(Iterator<Row> rows) {
    Network network = sent.value().predictor().network();
    Batches batches = new Batches(rows, input, network, _ -> false);
    return Iterators.concat(
        Iterators.transform(
            batches,
            batch -> output.append(batch.rows(), predict(batch.inputs()), network).iterator()));
  }

  private Tensor predict(PackedArray batch) {
    Predictor predictor = sent.value().predictor();
    try {
      return predictor.requireFinite(predictor.packed().predict(batch.tensor()));
    } catch (ArgandException fault) {
      throw input.blame(fault);
    }
  }

  Dataset<Row> recordings(Dataset<Row> rows, Network network, Positions positions) {
    Recordings recordings = new Recordings(rows.javaRDD(), positions, input);
    int channels = network.model().input().channels();
    int partitions =
        Math.toIntExact(
            Math.max(
                Stages.slots(rows.sparkSession()),
                recordings.instants() * channels / INSTANTS_PER_TASK));
    Reach reach = network.reach().getFirst();
    long longest = recordings.extents().stream().mapToInt(each -> each.longestRow).max().orElse(1);
    // A row may run on beyond the chunk that it starts in.
    Chunks chunks =
        recordings
            .cut(
                network.isLocal() && network.segment().isEmpty() ? reach : reach.then(Reach.ALL),
                partitions,
                channels)
            .overhanging(longest - 1);
    JavaRDD<Row> scored = recordings.forScoring(chunks, partitions).flatMap(this::scored);
    return rows.sparkSession().createDataFrame(scored, output.schema());
  }

  private Iterator<Row> scored(GatheredChunk gathered) {
    List<RowSlice> own = gathered.slices().stream().filter(slice -> slice.row != null).toList();
    if (own.isEmpty()) {
      return List.<Row>of().iterator();
    }
    long length = gathered.recording().length;
    PackedArray signal = input.requireSteady(gathered.input());
    Tensor outputs = predict(signal.reshape(signal.shape().prepend(1)));
    Network network = sent.value().predictor().network();
    int all = outputs.shape().get(2);
    List<Row> rows = new ArrayList<>();
    for (RowSlice slice : own) {
      int from = Math.min(all, outputsBefore(slice.start, gathered));
      int to = slice.end() == length ? all : Math.min(all, outputsBefore(slice.end(), gathered));
      rows.addAll(
          output.append(
              List.of(Objects.requireNonNull(slice.row)), outputs.slice(2, from, to), network));
    }
    return rows.iterator();
  }

  private static int outputsBefore(long instant, GatheredChunk gathered) {
    return Math.toIntExact(gathered.chunks().outputsBefore(gathered.chunk().offset(instant)));
  }
}
