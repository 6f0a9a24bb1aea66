package dev.argand.train.scoring;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.data.internal.Series;
import dev.argand.train.loader.Playback;
import dev.argand.train.loader.Playback.Played;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * How predictions are scored.
 *
 * @param segment the instants of a recording that run alone
 * @param skip the outputs at the start of each signal that do not count
 * @param grouping the groups that are also scored apart
 * @param channels what is measured on the spectrum
 */
public record Protocol(
    OptionalInt segment, int skip, Optional<Grouping> grouping, Channels channels) {
  /** All the data, whole and together. */
  public static final Protocol PLAIN =
      new Protocol(OptionalInt.empty(), 0, Optional.empty(), Channels.NONE);

  /**
   * Data that are ready to be played.
   *
   * @param order the places in the user's data of the corpus's samples
   * @param network the one for which they were read
   */
  public record Subject(Corpus corpus, Supplier<List<Range>> order, Network network) {}

  /** One group with the number of its examples, and what was measured on it. */
  public record Part<T>(Grouping.Key key, long count, T tally) {}

  /** What was measured on all the data, and on each group of which anything counts. */
  public record Tallies<T>(String description, T all, List<Part<T>> groups) {}

  /** Checks the skip. */
  public Protocol {
    if (skip < 0) {
      throw new ArgandException("the number of outputs to skip is " + skip + ", not 0 or more");
    }
  }

  public Protocol withSegment(int instants) {
    return new Protocol(OptionalInt.of(instants), skip, grouping, channels);
  }

  public Protocol withSkip(int outputs) {
    return new Protocol(segment, outputs, grouping, channels);
  }

  public Protocol with(Grouping groups) {
    return new Protocol(segment, skip, Optional.of(groups), channels);
  }

  public Protocol with(Channels measured) {
    return new Protocol(segment, skip, grouping, measured);
  }

  /**
   * The lengths of the signals that run alone: recordings, their segments, or series of samples.
   */
  static LongStream signalLengths(Corpus data, OptionalInt segment) {
    return data.series().stream()
        .flatMap(series ->
            new Range(0, series.count())
                .split(segment.isPresent() ? segment.getAsInt() : series.count()).stream())
        .mapToLong(Range::length);
  }

  /**
   * Runs the data through a chain of networks once.
   *
   * @param gain what the targets are to be multiplied by
   * @param tally makes what adds up the predictions of all the data, or of one group
   */
  public <T extends Consumer<Played>> Tallies<T> play(
      List<Predictor> chain, Subject data, double gain, Function<Channels.Meter, T> tally) {
    Bundle inputs = data.network.inputBundle();
    Playback.check(data.corpus, segment);
    long shortest = shortestOutput(data);
    Function<Channels, T> fresh = measured -> tally.apply(measured.meter(shortest - skip, gain));
    channels.check(data.network, data.corpus.isRecorded() && segment.isEmpty(), skip);
    T all = fresh.apply(channels);
    Map<Integer, T> groups = new TreeMap<>();
    Optional<GroupRouter> router =
        grouping.map(given -> new GroupRouter(given, data.corpus, segment, data.order));
    Channels ofGroups =
        router.filter(GroupRouter::keepsSignalsWhole).isPresent() ? channels : Channels.NONE;
    Transient start = new Transient(skip, !inputs.isFlat() && inputs.shape().rank() == 2);
    Consumer<Played> sink =
        played -> {
          Optional<Played> counted = start.rest(played);
          counted.ifPresent(all);
          router.ifPresent(own ->
              own.route(
                  played,
                  counted,
                  (group, piece) ->
                      groups.computeIfAbsent(group, _ -> fresh.apply(ofGroups)).accept(piece)));
        };
    String description = new Playback(chain, inputs, segment, sink).play(data.corpus);

    List<Part<T>> parts = new ArrayList<>();
    grouping.ifPresent(given ->
        groups.forEach((group, own) ->
            parts.add(new Part<>(given.keys().get(group), given.countOf(group), own))));
    return new Tallies<>(
        description + (skip > 0 ? ", and skipped the first " + skip + " outputs of each" : ""),
        all,
        parts);
  }

  /** The outputs of the shortest sample, recording or whole segment; checks the skip against it. */
  private long shortestOutput(Subject data) {
    Bundle outputs = data.network.outputBundle();
    if (outputs.isFlat() || outputs.shape().rank() != 2) {
      if (skip > 0) {
        throw new ArgandException(
            "a start can be skipped only where the outputs are signals of one length");
      }
      return 0;
    }
    long shortest =
        data.corpus.series().stream()
            .mapToLong(series ->
                switch (series) {
                  case Series.Samples samples ->
                      samples.read(new Range(0, 1)).target().shape().get(2);
                  case Series.Signal signal ->
                      signal
                          .targetOf(
                              new Range(
                                  0,
                                  Math.min(
                                      signal.count(),
                                      segment.isPresent() ? segment.getAsInt() : Long.MAX_VALUE)))
                          .length();
                })
            .min()
            .orElseThrow();
    if (skip > 0 && skip >= shortest) {
      throw new ArgandException(
          "skipping %d outputs leaves nothing of a signal of %d".formatted(skip, shortest));
    }
    return shortest;
  }
}
