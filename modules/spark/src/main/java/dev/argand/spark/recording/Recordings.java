package dev.argand.spark.recording;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.argand.core.Shape;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.spark.column.ColumnReader;
import dev.argand.spark.column.InputColumns;
import dev.argand.spark.column.PackedArray;
import dev.argand.spark.column.Positions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The recordings in some rows, and the shuffle that turns those rows into overlapping chunks. */
public final class Recordings {
  /** The most values in a recording that one task must take whole. */
  private static final int MOST_UNCUT = 1 << 27;

  private final JavaRDD<Row> rows;
  private final InputColumns input;
  private final Positions positions;

  /** In the order of their names. */
  private final Extent[] recordings;

  /** Reads the rows once; the driver learns only each recording's extent. */
  public Recordings(JavaRDD<Row> rows, Positions positions, InputColumns input) {
    this.rows = rows;
    this.input = input;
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

  /** Chunks for a model of this reach. Where it has no limit, each recording must fit one task. */
  public Chunks cut(Reach reach, int partitions, int channels) {
    for (Extent each : recordings) {
      if (!reach.isBounded() && each.length * channels > MOST_UNCUT) {
        throw positions.fault(
            each.name,
            "has %d values, and one task takes at most %d, but this model needs it whole; make it several recordings with recordingCol"
                .formatted(each.length * channels, MOST_UNCUT));
      }
    }
    // Several chunks for each partition, and none of them large.
    long size = Math.min(instants() / (8L * partitions), (1 << 18) / channels);
    return Chunks.of(reach, Math.max(256, size));
  }

  /** The start of the longest recording, of about so many instants, as a recording of its own. */
  public Recordings sample(int instants) {
    Extent longest = Collections.max(extents(), Comparator.comparingLong(each -> each.length));
    Positions where = positions;
    JavaRDD<Row> first =
        rows.filter(row ->
            where.recording(row).equals(longest.name)
                && where.position(row) - longest.origin < instants);
    return new Recordings(first, positions, input);
  }

  /** The chunks, dealt in turn to the partitions. Each row goes along to the one it starts in. */
  public JavaRDD<GatheredChunk> forScoring(Chunks chunks, int partitions) {
    return gathered(chunks, partitions, null);
  }

  /** The chunks with their targets, dealt in turn to the partitions. */
  public JavaRDD<GatheredChunk> forTraining(
      Chunks chunks, int partitions, ColumnReader target, Network network) {
    Map<Long, Long> byLength = new HashMap<>();
    long[] outputs =
        Arrays.stream(recordings)
            .mapToLong(each -> byLength.computeIfAbsent(each.length, network::outputLength))
            .toArray();
    int channels = network.trace().output().shape().get(0);
    return gathered(chunks, partitions, new Targets(target, channels, broadcast(outputs)));
  }

  private JavaRDD<GatheredChunk> gathered(
      Chunks chunks, int partitions, @Nullable Targets targets) {
    long[] firsts = new long[recordings.length];
    for (int at = 1; at < firsts.length; at++) {
      firsts[at] = firsts[at - 1] + chunks.count(recordings[at - 1].length);
    }
    Router router =
        new Router(broadcast(recordings), broadcast(firsts), positions, chunks, input, targets);
    return rows.flatMapToPair(router::send)
        .groupByKey(new HashPartitioner(partitions))
        .mapPartitions(router::receive);
  }

  private <T> Broadcast<T> broadcast(T value) {
    return JavaSparkContext.fromSparkContext(rows.context()).broadcast(value);
  }

  /** How targets are read; {@code totals} has each recording's number of outputs. */
  private record Targets(ColumnReader reader, int channels, Broadcast<long[]> totals)
      implements Serializable {}

  /** Chunks are numbered through all recordings; {@code firsts} has each one's first. */
  private record Router(
      Broadcast<Extent[]> recordings,
      Broadcast<long[]> firsts,
      Positions positions,
      Chunks chunks,
      InputColumns input,
      @Nullable Targets targets)
      implements Serializable {
    /** A row's slices, each under the number of a chunk that reads it. */
    Iterator<Tuple2<Long, RowSlice>> send(Row row) {
      Extent sought = new Extent(positions.recording(row), 0, 0, 0, 0);
      int index =
          Arrays.binarySearch(recordings.value(), sought, Comparator.comparing(each -> each.name));
      Extent recording = recordings.value()[index];
      PackedArray signal = input.input(row);
      long start = positions.position(row) - recording.origin;
      Range own = new Range(start, start + signal.length());
      Range wanted = outputs(own, index);
      PackedArray target =
          targets == null
              ? null
              : targets.reader.target(row, Shape.of(targets.channels, (int) wanted.length()));

      List<Tuple2<Long, RowSlice>> sent = new ArrayList<>();
      for (Chunk chunk : chunks.near(own, recording.length)) {
        boolean takesRow =
            targets == null && chunk.number() == chunks.owner(start, recording.length);
        for (Range range : chunk.reads()) {
          Range shared = range.within(own);
          if (shared.length() > 0) {
            RowSlice slice =
                new RowSlice(
                    shared.from(),
                    part(signal, own, shared),
                    target == null ? null : part(target, wanted, outputs(shared, index)),
                    takesRow && shared.from() == start ? row : null);
            sent.add(new Tuple2<>(firsts.value()[index] + chunk.number(), slice));
          }
        }
      }
      return sent.iterator();
    }

    /** The outputs at some of a recording's instants; the last instant has all that are left. */
    private Range outputs(Range instants, int index) {
      long total = targets == null ? 0 : targets.totals.value()[index];
      boolean isLast = instants.to() == recordings.value()[index].length;
      long end = isLast ? Long.MAX_VALUE : chunks.outputsBefore(instants.to());
      return new Range(chunks.outputsBefore(instants.from()), end).within(new Range(0, total));
    }

    private static PackedArray part(PackedArray signal, Range whole, Range wanted) {
      return signal.slice((int) (wanted.from() - whole.from()), (int) wanted.length());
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
