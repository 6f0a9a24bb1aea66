import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The measured times of what one thread does: a whole step, a worker's turn or a partition.
 *
 * @param own the nanoseconds that it works alone
 * @param stages those in which it leads other threads
 */
record Span(long own, List<Stage> stages) {
  /** Turns that so many threads take as they come free, and the nanoseconds of their barrier. */
  record Stage(int threads, List<Span> turns, long barrier) {
    long nanos() {
      long[] busy = new long[threads];
      turns.forEach(turn -> busy[Longs.indexOf(busy, Longs.min(busy))] += turn.nanos());
      return Longs.max(busy) + barrier;
    }

    private static Stage typical(List<Stage> runs) {
      Stage first = runs.getFirst();
      List<Span> turns =
          IntStream.range(0, first.turns.size())
              .mapToObj(turn -> Span.typical(Lists.transform(runs, run -> run.turns.get(turn))))
              .toList();
      return new Stage(first.threads, turns, first.barrier);
    }
  }

  /** How long it takes with a core for each thread. */
  long nanos() {
    return own + stages.stream().mapToLong(Stage::nanos).sum();
  }

  /** The same without times, which is equal for runs that were divided alike. */
  Span shape() {
    return new Span(
        0,
        stages.stream()
            .map(stage -> new Stage(stage.threads, Lists.transform(stage.turns, Span::shape), 0))
            .toList());
  }

  /** The median of each time, over some runs of one shape. */
  static Span typical(List<Span> runs) {
    return new Span(
        (long) Quantiles.median().compute(Lists.transform(runs, Span::own)),
        IntStream.range(0, runs.getFirst().stages.size())
            .mapToObj(stage -> Stage.typical(Lists.transform(runs, run -> run.stages.get(stage))))
            .toList());
  }
}
