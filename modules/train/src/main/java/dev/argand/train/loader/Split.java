package dev.argand.train.loader;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.data.internal.Series;
import dev.argand.train.data.internal.Series.Samples;
import dev.argand.train.data.internal.Series.Signal;
import dev.argand.train.graph.Frames;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.Seeds;
import dev.argand.train.settings.Keys;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Holds out a fraction of the data: the end of each recording, or random samples, class by class.
 */
final class Split {
  /** A class is drawn from so many samples at a time, so that the draw needs little memory. */
  private static final int SAMPLES_PER_DRAW = 1 << 20;

  /** The selected samples between two whose places are noted. */
  private static final int MARK_DISTANCE = 256;

  private final Problem problem;
  private final double fraction;
  private final boolean isShard;
  private final SplittableRandom random;
  private final List<Series> kept = new ArrayList<>();
  private final List<Series> held = new ArrayList<>();
  private final Corpus all;

  /** A shard rounds its counts at random, so that small shards still add up to the fraction. */
  Split(Corpus all, Problem problem, boolean isShard) {
    this.all = all;
    this.problem = problem;
    this.fraction = problem.settings().get(Keys.VALIDATION);
    this.isShard = isShard;
    this.random = new SplittableRandom(Seeds.of(problem.seed(), Seeds.SPLIT, 0));
    if (all.isRecorded()) {
      Frames frames = Frames.of(problem);
      all.series().forEach(series -> split((Signal) series, frames));
    } else {
      split(all.series().stream().map(Samples.class::cast).toList());
    }
    kept.removeIf(series -> series.count() == 0);
    held.removeIf(series -> series.count() == 0);
  }

  Corpus training() {
    return new Corpus(kept, all.offsets(), all.inputs());
  }

  Corpus validation() {
    return new Corpus(held, all.offsets(), all.inputs());
  }

  /** The two sides are recordings of their own, so that training also sees a padded end. */
  private void split(Signal signal, Frames frames) {
    Range whole = new Range(0, signal.input().length());
    Range scored = signal.scored();
    Chunks chunks = frames.chunks();
    long length = signal.excerpt().map(Examples.Excerpt::length).orElse(whole.to());
    long start = signal.excerpt().map(Examples.Excerpt::start).orElse(0L);
    long cutInWhole =
        (length - (long) (fraction * (double) length + 0.5)) / chunks.period() * chunks.period();
    long place = scored.from() + cutInWhole - start;
    long cut = Math.clamp(place, 0, whole.to());
    // An excerpt whose neighbours do not reach the cut, or are those round a ring, keeps them all.
    boolean isCut =
        signal.excerpt().isEmpty()
            || (!frames.reach().wraps()
                && place >= scored.from() - chunks.before()
                && place <= scored.to() + chunks.after());
    Range early = new Range(0, cut);
    Range late = new Range(cut, whole.to());
    side(signal, isCut ? early : whole, scored.within(early), chunks).ifPresent(kept::add);
    side(signal, isCut ? late : whole, scored.within(late), chunks).ifPresent(held::add);
  }

  private Optional<Signal> side(Signal signal, Range read, Range scored, Chunks chunks) {
    if (scored.length() == 0) {
      return Optional.empty();
    }
    long first = chunks.outputsBefore(read.from());
    long end =
        Math.min(signal.target().length(), first + problem.scored().outputLength(read.length()));
    int before = (int) (scored.from() - read.from());
    int after = (int) (read.to() - scored.to());
    return Optional.of(
        new Signal(
            signal.input().slice(read.from(), read.to()),
            signal.target().slice(first, end),
            signal
                .excerpt()
                .map(own -> new Examples.Excerpt(before, after, own.start(), own.length()))));
  }

  private void split(List<Samples> stacks) {
    Map<Long, Integer> counts = new TreeMap<>();
    stacks.forEach(
        samples -> strata(samples).forEach(label -> counts.merge(label, 1, Integer::sum)));
    Map<Long, BitSet> drawn = new HashMap<>();
    counts.forEach((label, count) -> drawn.put(label, draw(count)));
    Map<Long, Integer> seen = new HashMap<>();
    for (Samples samples : stacks) {
      BitSet chosen = new BitSet();
      Iterator<Long> labels = strata(samples).iterator();
      for (int row = 0; row < samples.count(); row++) {
        Long label = labels.next();
        chosen.set(
            row,
            Objects.requireNonNull(drawn.get(label)).get(seen.merge(label, 1, Integer::sum) - 1));
      }
      BitSet others = (BitSet) chosen.clone();
      others.flip(0, (int) samples.count());
      held.add(selection(samples, chosen));
      kept.add(selection(samples, others));
    }
  }

  /** Each sample's class; all are alike unless each has just one label. */
  private Iterable<Long> strata(Samples samples) {
    if (!problem.settings().classifies() || samples.read(new Range(0, 1)).target().size() > 1) {
      return Collections.nCopies((int) samples.count(), 0L);
    }
    return Iterables.concat(
        Iterables.transform(
            samples.blocks(),
            block ->
                Chunks.view(block.target().size(), row -> Math.round(block.target().re(row)))));
  }

  /** Which of so many are held out. */
  private BitSet draw(int count) {
    BitSet chosen = new BitSet();
    for (Range range : new Range(0, count).split(SAMPLES_PER_DRAW)) {
      List<Integer> ranks =
          Ints.asList(IntStream.range((int) range.from(), (int) range.to()).toArray());
      Collections.shuffle(ranks, random);
      double rounding = isShard ? random.nextDouble() : 0.5;
      int wanted = (int) (fraction * (double) range.to() + rounding) - chosen.cardinality();
      ranks.subList(0, Math.clamp(wanted, 0, ranks.size())).forEach(chosen::set);
    }
    return chosen;
  }

  private static Samples selection(Samples samples, BitSet rows) {
    int[] marks = new int[Math.ceilDiv(rows.cardinality(), MARK_DISTANCE)];
    for (int row = rows.nextSetBit(0), rank = 0; row >= 0; row = rows.nextSetBit(row + 1), rank++) {
      if (rank % MARK_DISTANCE == 0) {
        marks[rank / MARK_DISTANCE] = row;
      }
    }
    return new Samples(
        rows.cardinality(),
        samples.numbers(),
        ranges -> {
          List<Range> runs = new ArrayList<>();
          ranges.forEach(ranks -> addRuns(ranks, rows, marks, runs));
          return samples.reader().apply(runs);
        });
  }

  /** Adds the runs of consecutive rows that hold the selected samples of these ranks. */
  private static void addRuns(Range ranks, BitSet rows, int[] marks, List<Range> runs) {
    int row = marks[(int) (ranks.from() / MARK_DISTANCE)];
    for (long skipped = 0; skipped < ranks.from() % MARK_DISTANCE; skipped++) {
      row = rows.nextSetBit(row + 1);
    }
    for (long left = ranks.length(); left > 0; left -= runs.getLast().length()) {
      int end = (int) Math.min(rows.nextClearBit(row), row + left);
      runs.add(new Range(row, end));
      row = rows.nextSetBit(end);
    }
  }
}
