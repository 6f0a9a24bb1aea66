package dev.argand.spark.recording;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.spark.column.ColumnReader;
import dev.argand.spark.column.PackedArray;
import dev.argand.spark.column.Positions;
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

/** The recordings in some rows, and the shuffle that turns those rows into overlapping chunks. */
public final class Recordings {
  private final JavaRDD<Row> rows;
  private final Positions positions;

  /** In the order of their names. */
  private final Extent[] recordings;

  /** Reads the rows once; the driver learns only each recording's extent. */
  public Recordings(JavaRDD<Row> rows, Positions positions, ColumnReader input) {
    this.rows = rows;
    this.positions = positions;
    this.recordings =
        rows
            .mapToPair(row -> {
              int length = input.input(row).length();
              String name = positions.recording(row);
              return new Tuple2<>(
                  name, new Extent(name, positions.position(row), length, length, length));
            })
            .reduceByKey(Extent::plus)
            .values()
            .collect()
            .stream()
            .sorted(Comparator.comparing(each -> each.name))
            .toArray(Extent[]::new);
    for (Extent each : recordings) {
      if (each.instants != each.length) {
        throw positions.fault(
            each.name,
            "runs from %d up to %d, but its rows hold %d instants; a position is the number of a row's first instant, and rows must leave no gap and not overlap"
                .formatted(each.origin, each.origin + each.length, each.instants));
      }
    }
  }

  /** Each one's extent. */
  public List<Extent> extents() {
    return List.of(recordings);
  }

  /** The instants of them all. */
  public long instants() {
    return Arrays.stream(recordings).mapToLong(each -> each.length).sum();
  }

  /** A size that gives each partition several chunks, none of them large. */
  public long chunkSize(int partitions, int channels) {
    return Math.max(256, Math.min(instants() / (8L * partitions), (1 << 18) / channels));
  }

  /**
   * The chunks, dealt in turn to the partitions.
   *
   * @param signals reads a row
   * @param keepsRows whether each row goes along, whole, to the chunk in which it starts
   */
  public JavaRDD<GatheredChunk> chunks(
      Chunks chunks, int partitions, Function<Row, PackedArray[]> signals, boolean keepsRows) {
    long[] firsts = new long[recordings.length];
    for (int at = 1; at < firsts.length; at++) {
      firsts[at] = firsts[at - 1] + chunks.count(recordings[at - 1].length);
    }
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(rows.context());
    Router router =
        new Router(
            spark.broadcast(recordings), spark.broadcast(firsts), positions, chunks, keepsRows);
    return rows.flatMapToPair(row -> router.send(row, signals.call(row)))
        .groupByKey(new HashPartitioner(partitions))
        .mapPartitions(router::receive);
  }

  /** Chunks are numbered through all recordings; {@code firsts} has each one's first. */
  private record Router(
      Broadcast<Extent[]> recordings,
      Broadcast<long[]> firsts,
      Positions positions,
      Chunks chunks,
      boolean keepsRows)
      implements Serializable {
    Iterator<Tuple2<Long, RowSlice>> send(Row row, PackedArray[] signals) {
      Extent sought = new Extent(positions.recording(row), 0, 0, 0, 0);
      int index =
          Arrays.binarySearch(recordings.value(), sought, Comparator.comparing(each -> each.name));
      Extent recording = recordings.value()[index];
      long length = recording.length;
      long start = positions.position(row) - recording.origin;
      long end = start + signals[0].length();
      List<Tuple2<Long, RowSlice>> sent = new ArrayList<>();
      for (Chunk chunk : chunks.near(new Range(start, end), length)) {
        Row kept = keepsRows && chunk.number() == chunks.owner(start, length) ? row : null;
        for (Range range : chunk.reads()) {
          Range shared = range.within(new Range(start, end));
          if (shared.length() > 0) {
            PackedArray[] slices =
                Arrays.stream(signals)
                    .map(each -> each.slice((int) (shared.from() - start), (int) shared.length()))
                    .toArray(PackedArray[]::new);
            RowSlice piece =
                new RowSlice(shared.from(), slices, shared.from() == start ? kept : null);
            sent.add(new Tuple2<>(firsts.value()[index] + chunk.number(), piece));
          }
        }
      }
      return sent.iterator();
    }

    Iterator<GatheredChunk> receive(Iterator<Tuple2<Long, Iterable<RowSlice>>> groups) {
      return Iterators.transform(
          groups,
          group -> {
            int found = Arrays.binarySearch(firsts.value(), group._1());
            int index = found >= 0 ? found : -found - 2;
            Extent recording = recordings.value()[index];
            Chunk own = chunks.get(group._1() - firsts.value()[index], recording.length);
            return new GatheredChunk(
                recording, chunks, group._1(), own, ImmutableList.copyOf(group._2()), positions);
          });
    }
  }
}
