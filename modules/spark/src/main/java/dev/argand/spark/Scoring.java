package dev.argand.spark;

import com.google.common.collect.Iterators;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.internal.Chunks;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;

/** Adds a network's outputs to rows. */
record Scoring(Broadcast<Shipment> shipment, ColumnReader input, ColumnWriter output)
    implements Serializable {
  /** The most values in a recording that one task must take whole. */
  private static final int MOST_UNCUT = 1 << 27;

  private static final int INSTANTS_PER_TASK = 1 << 21;

  /** Lazy, and with no shuffle. */
  Dataset<Row> samples(Dataset<Row> rows) {
    return rows.mapPartitions(
        (MapPartitionsFunction<Row, Row>) this::partition, Encoders.row(output.schema()));
  }

  private Iterator<Row> partition(Iterator<Row> rows) {
    Network network = shipment.value().predictor().network();
    Batches batches = new Batches(rows, input, network);
    return Iterators.concat(
        Iterators.transform(
            batches,
            batch ->
                output.append(batch.rows(), predict(batch.inputs()), network.model()).iterator()));
  }

  private Tensor predict(Packed batch) {
    Predictor predictor = shipment.value().predictor();
    try {
      return predictor.requireFinite(predictor.predict(batch.tensor()));
    } catch (ArgandException fault) {
      throw input.blame(fault);
    }
  }

  Dataset<Row> recordings(Dataset<Row> rows, Network network, Places places) {
    Timeline timeline = new Timeline(rows.javaRDD(), places, input);
    int channels = network.model().input().channels();
    int partitions =
        Math.toIntExact(
            Math.max(
                Stages.slots(rows.sparkSession()),
                timeline.instants() * channels / INSTANTS_PER_TASK));
    Reach reach = network.reach().getFirst();
    Chunks chunks = Chunks.of(reach.then(Reach.ALL), 1);
    if (isLocal(network)) {
      long longest =
          timeline.recordings().stream().mapToInt(each -> each.longestRow).max().orElse(0);
      // A row may run on beyond the chunk that it starts in.
      chunks =
          Chunks.of(reach, timeline.stretchSize(partitions, channels)).overhanging(longest - 1);
    } else {
      for (Recording each : timeline.recordings()) {
        if (each.length * channels > MOST_UNCUT) {
          throw places.fault(
              each.name,
              "has %d values, and cannot be split since the model's reach has no limit; one task takes at most %d"
                  .formatted(each.length * channels, MOST_UNCUT));
        }
      }
    }
    JavaRDD<Row> scored =
        timeline
            .stretches(chunks, partitions, row -> new Packed[] {input.input(row)}, true)
            .flatMap(this::stretch);
    return rows.sparkSession().createDataFrame(scored, output.schema());
  }

  /** Whether an output reads only so far, whatever the length. */
  private boolean isLocal(Network network) {
    Reach reach = network.reach().getFirst();
    if (!reach.isBounded()) {
      return false;
    }
    Shape declared = network.model().input().shape();
    Shape longer = declared.with(1, declared.get(1) * (1 + reach.period()));
    return input.trace(network, longer).reach().equals(network.reach());
  }

  private Iterator<Row> stretch(Stretch stretch) {
    List<Piece> own = stretch.pieces().stream().filter(piece -> piece.row != null).toList();
    if (own.isEmpty()) {
      return List.<Row>of().iterator();
    }
    long length = stretch.recording().length;
    Packed signal = stretch.join(0);
    Tensor outputs = predict(signal.reshape(signal.shape().prepend(1)));
    Network network = shipment.value().predictor().network();
    int all = outputs.shape().get(2);
    List<Row> rows = new ArrayList<>();
    for (Piece piece : own) {
      int from = Math.min(all, outputsBefore(piece.start, stretch));
      int to = piece.end() == length ? all : Math.min(all, outputsBefore(piece.end(), stretch));
      rows.addAll(
          output.append(
              List.of(Objects.requireNonNull(piece.row)),
              outputs.slice(2, from, to),
              network.model()));
    }
    return rows.iterator();
  }

  private static int outputsBefore(long instant, Stretch stretch) {
    return Math.toIntExact(stretch.chunks().outputsBefore(stretch.chunk().offset(instant)));
  }
}
