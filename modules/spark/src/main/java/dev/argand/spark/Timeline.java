package dev.argand.spark;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/**
 * The recordings in some rows, and the shuffle that turns those rows into overlapping stretches.
 */
final class Timeline {
  private final JavaRDD<Row> rows;
  private final Places places;

  /** In the order of their names. */
  private final Recording[] recordings;

  /** Reads the rows once; the driver learns only each recording's extent. */
  Timeline(JavaRDD<Row> rows, Places places, ColumnReader input) {
    this.rows = rows;
    this.places = places;
    this.recordings =
        rows
            .mapToPair(row -> {
              int length = input.input(row).length();
              String name = places.recording(row);
              return new Tuple2<>(
                  name, new Recording(name, places.position(row), length, length, length));
            })
            .reduceByKey(Recording::plus)
            .values()
            .collect()
            .stream()
            .sorted(Comparator.comparing(each -> each.name))
            .toArray(Recording[]::new);
    for (Recording each : recordings) {
      if (each.instants != each.length) {
        throw places.fault(
            each.name,
            "runs from %d up to %d, but its rows hold %d instants; a position is the number of a row's first instant, and rows must leave no gap and not overlap"
                .formatted(each.origin, each.origin + each.length, each.instants));
      }
    }
  }

  List<Recording> recordings() {
    return List.of(recordings);
  }

  long instants() {
    return Arrays.stream(recordings).mapToLong(each -> each.length).sum();
  }

  /** A size that gives each partition several stretches, none of them large. */
  long stretchSize(int partitions, int channels) {
    return Math.max(256, Math.min(instants() / (8L * partitions), (1 << 18) / channels));
  }

  /**
   * The stretches, dealt in turn to the partitions.
   *
   * @param signals reads a row
   * @param keepsRows whether each row goes along, whole, to the stretch in which it starts
   */
  JavaRDD<Stretch> stretches(
      Chunks chunks, int partitions, Function<Row, Packed[]> signals, boolean keepsRows) {
    long[] firsts = new long[recordings.length];
    for (int at = 1; at < firsts.length; at++) {
      firsts[at] = firsts[at - 1] + chunks.count(recordings[at - 1].length);
    }
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(rows.context());
    Router router =
        new Router(spark.broadcast(recordings), spark.broadcast(firsts), places, chunks, keepsRows);
    return rows.flatMapToPair(row -> router.send(row, signals.call(row)))
        .groupByKey(new HashPartitioner(partitions))
        .mapPartitions(router::receive);
  }

  /** Stretches are numbered through all recordings; {@code firsts} has each one's first. */
  private record Router(
      Broadcast<Recording[]> recordings,
      Broadcast<long[]> firsts,
      Places places,
      Chunks chunks,
      boolean keepsRows)
      implements Serializable {
    Iterator<Tuple2<Long, Piece>> send(Row row, Packed[] signals) {
      Recording sought = new Recording(places.recording(row), 0, 0, 0, 0);
      int index =
          Arrays.binarySearch(recordings.value(), sought, Comparator.comparing(each -> each.name));
      Recording recording = recordings.value()[index];
      long length = recording.length;
      long start = places.position(row) - recording.origin;
      long end = start + signals[0].length();
      List<Tuple2<Long, Piece>> sent = new ArrayList<>();
      for (Chunk chunk : chunks.near(new Range(start, end), length)) {
        Row kept = keepsRows && chunk.number() == chunks.owner(start, length) ? row : null;
        for (Range range : chunk.reads()) {
          Range shared = range.within(new Range(start, end));
          if (shared.length() > 0) {
            Packed[] slices =
                Arrays.stream(signals)
                    .map(each -> each.slice((int) (shared.from() - start), (int) shared.length()))
                    .toArray(Packed[]::new);
            Piece piece = new Piece(shared.from(), slices, shared.from() == start ? kept : null);
            sent.add(new Tuple2<>(firsts.value()[index] + chunk.number(), piece));
          }
        }
      }
      return sent.iterator();
    }

    Iterator<Stretch> receive(Iterator<Tuple2<Long, Iterable<Piece>>> groups) {
      return Iterators.transform(
          groups,
          group -> {
            int found = Arrays.binarySearch(firsts.value(), group._1());
            int index = found >= 0 ? found : -found - 2;
            Recording recording = recordings.value()[index];
            Chunk own = chunks.get(group._1() - firsts.value()[index], recording.length);
            return new Stretch(
                recording, chunks, group._1(), own, ImmutableList.copyOf(group._2()), places);
          });
    }
  }
}
