package dev.argand.train.scoring;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.data.internal.Series;
import dev.argand.train.loader.Playback.Played;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Hands each prediction to its group. The number of values says what they are for: each sample; or
 * each recording, each segment or each instant.
 */
final class GroupRouter {
  private enum Unit {
    SAMPLE,
    /** A recording or a segment. */
    SIGNAL,
    INSTANT
  }

  private final Grouping grouping;
  private final Unit unit;

  /** For whole signals, the instants of all the data that lie before each one's end. */
  private final long[] ends;

  /** Each group's latest instants, which wait until it is known whether more of them follow. */
  private final Map<Integer, Played> waiting = new HashMap<>();

  private long position;

  /**
   * Matches the values with the data.
   *
   * @param order the places of the samples, in the order in which they are played
   */
  GroupRouter(Grouping given, Corpus data, OptionalInt segment, Supplier<List<Range>> order) {
    long[] recordings = data.series().stream().mapToLong(Series::count).toArray();
    long total = Arrays.stream(recordings).sum();
    long[] segments = Protocol.signalLengths(data, segment).toArray();
    this.ends = given.size() == recordings.length ? recordings : segments;
    this.unit =
        !data.isRecorded() ? Unit.SAMPLE : given.size() == ends.length ? Unit.SIGNAL : Unit.INSTANT;
    if (unit != Unit.SIGNAL && given.size() != total) {
      String found =
          unit == Unit.SAMPLE
              ? total + " sample(s)"
              : "%d recording(s)%s and %d instants"
                  .formatted(
                      recordings.length,
                      segment.isPresent() ? ", " + segments.length + " segment(s)" : "",
                      total);
      throw new ArgandException(
          "there are %d values to group by, but %s".formatted(given.size(), found));
    }
    Arrays.parallelPrefix(ends, Long::sum);
    this.grouping =
        unit == Unit.SAMPLE && data.series().size() > 1 ? given.reordered(order.get()) : given;
  }

  /** Whether a group gets unbroken signals, as a spectrum needs. */
  boolean keepsSignalsWhole() {
    return unit != Unit.INSTANT;
  }

  /** Takes the next piece, with the end of it that counts. */
  void route(Played played, Optional<Played> counted, BiConsumer<Integer, Played> sink) {
    long first = position;
    position += played.input().shape().get(unit == Unit.SAMPLE ? 0 : 2);
    switch (unit) {
      case SAMPLE -> counted.ifPresent(samples -> split(samples, 0, first).forEach(sink));
      case SIGNAL -> counted.ifPresent(piece -> addToSignal(piece, first, sink));
      case INSTANT -> addInstants(played, counted, sink);
    }
  }

  private void addToSignal(Played piece, long first, BiConsumer<Integer, Played> sink) {
    int found = Arrays.binarySearch(ends, first);
    int signal = found < 0 ? -found - 1 : found + 1;
    int group = grouping.groupOf(signal);
    boolean leavesGroup =
        position == ends[signal]
            && (signal + 1 == ends.length || grouping.groupOf(signal + 1) != group);
    sink.accept(group, leavesGroup ? piece.continuing(false) : piece);
  }

  /** A group's instants within one recording or segment are scored as one signal. */
  private void addInstants(
      Played played, Optional<Played> counted, BiConsumer<Integer, Played> sink) {
    if (played.input().shape().get(2) != played.target().shape().get(2)) {
      throw new ArgandException("a group for each instant needs an output at the input's rate");
    }
    counted.ifPresent(piece ->
        split(piece, 2, position - piece.input().shape().get(2))
            .forEach((group, own) ->
                Optional.ofNullable(waiting.put(group, own))
                    .ifPresent(earlier -> sink.accept(group, earlier.continuing(true)))));
    if (!played.continues()) {
      waiting.forEach((group, last) -> sink.accept(group, last.continuing(false)));
      waiting.clear();
    }
  }

  /** What each group has along an axis, which starts with this example. */
  private Map<Integer, Played> split(Played played, int axis, long first) {
    Map<Integer, List<Range>> runs = new TreeMap<>();
    int length = played.input().shape().get(axis);
    int from = 0;
    for (int to = 1; to <= length; to++) {
      int group = grouping.groupOf(first + from);
      if (to == length || grouping.groupOf(first + to) != group) {
        runs.computeIfAbsent(group, _ -> new ArrayList<>()).add(new Range(from, to));
        from = to;
      }
    }
    Map<Integer, Played> pieces = new TreeMap<>();
    runs.forEach((group, own) -> {
      UnaryOperator<Tensor> pick =
          all ->
              Tensor.concat(
                  axis,
                  own.stream()
                      .map(run -> all.slice(axis, (int) run.from(), (int) run.to()))
                      .toList());
      pieces.put(
          group,
          new Played(
              pick.apply(played.input()),
              pick.apply(played.prediction()),
              pick.apply(played.target()),
              false,
              false));
    });
    return pieces;
  }
}
