package dev.argand.compiler.run;

import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.optimize.Footprint;
import dev.argand.compiler.optimize.ThreadTime;
import dev.argand.compiler.optimize.Waves;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers statements into {@link Stage}s for a number of threads. Neighbours share a stage unless
 * one writes memory that another uses. That is judged by addresses, since buffers reuse room.
 */
final class Staging {
  /** A thread joins a stage only if it gets the work of this many of the smallest pieces. */
  private static final int PIECES_PER_BARRIER = 2;

  private final int threads;
  private final List<Stage> stages = new ArrayList<>();
  private final List<Launch> open = new ArrayList<>();
  private Footprint footprint = new Footprint();

  private Staging(int threads) {
    this.threads = threads;
  }

  static List<Stage> of(List<Launch> launches, int threads) {
    if (threads == 1) {
      return launches.stream().<Stage>map(launch -> new Stage.Alone(launch.task())).toList();
    }
    Staging staging = new Staging(threads);
    launches.forEach(staging::add);
    staging.close();
    return List.copyOf(staging.stages);
  }

  private void add(Launch launch) {
    switch (launch.statement()) {
      case Iteration steps -> {
        close();
        List<Stage> body = of(((IterationTask) launch.task()).body(), threads);
        stages.add(
            body.stream().allMatch(Stage.Alone.class::isInstance)
                ? new Stage.Alone(launch.task())
                : new Stage.StepByStep(steps, body));
      }
      case Strips strips when ThreadTime.meetsWithin(strips, threads) -> {
        close();
        StripTask task = (StripTask) launch.task();
        int groups = ThreadTime.groups(strips, threads, ThreadTime.threadsOfStrip(strips, threads));
        stages.add(
            new Stage.StripByStrip(
                strips.count(),
                groups,
                of(task.body(), threads / groups),
                of(task.last(), threads / groups)));
      }
      default -> join(launch);
    }
  }

  private void join(Launch launch) {
    Footprint own = new Footprint(launch.statement());
    if (open.size() == Waves.WIDEST || footprint.collidesWith(own)) {
      close();
    }
    open.add(launch);
    footprint.add(own);
  }

  private void close() {
    double time = open.stream().mapToDouble(Launch::time).sum();
    int pieces = open.stream().mapToInt(launch -> launch.partitions(threads)).sum();
    int worthwhile = ThreadTime.partitions(time / PIECES_PER_BARRIER, threads);
    // A few more threads would lengthen the barrier by more than they shorten the work.
    int sharing =
        Math.min(pieces, worthwhile < threads ? Integer.highestOneBit(worthwhile) : threads);
    if (sharing > 1) {
      stages.add(new Stage.Together(open, sharing));
    } else {
      open.forEach(launch -> stages.add(new Stage.Alone(launch.task())));
    }
    open.clear();
    footprint = new Footprint();
  }
}
