package dev.argand.compiler.schedule;

import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.lower.LoopProgram;
import dev.argand.compiler.lower.Tiling;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Divides threads on two levels. A <em>worker</em> takes whole tiles through the program and meets
 * the other workers once a phase. Its own threads each take a <em>partition</em> of every large
 * statement, and meet after it. All divisions give the same bits, so the scheduler simply takes the
 * one with the least estimated time. Times are counted in operations.
 */
public final class Scheduler {
  /** Less work than this is done sooner than it could be shared. */
  private static final double WORK_PER_PARTITION = 40_000;

  /** What it takes for threads to start on a statement and meet after it. */
  private static final double BARRIER = 30_000;

  /** Partitions are slower than the whole, since they read what other cores have written. */
  private static final double PARTITION_PENALTY = 1.25;

  /**
   * How the threads work on tiles.
   *
   * @param workers the workers
   * @param threadsEach the threads of each
   */
  public record Division(int workers, int threadsEach) {
    /** The threads that have work. */
    public int busy() {
      return workers * threadsEach;
    }
  }

  private final LoopProgram program;
  private final Tiling tiling;
  private final int mostWorkers;
  private final Map<Integer, Double> tileTimes = new ConcurrentHashMap<>();

  /** A scheduler for a program whose working memory may hold {@code room} numbers. */
  public Scheduler(LoopProgram program, Tiling tiling, long room) {
    this.program = program;
    this.tiling = tiling;
    long ofWorker = (long) program.tileSize() + program.stripSize();
    mostWorkers = Math.clamp((room - program.sharedSize()) / ofWorker, 1, Integer.MAX_VALUE);
  }

  /** What workers take one at a time: the slots, or the tiles if nothing is summed over them. */
  public int turns(int tiles) {
    return program.sumsOverBatch() ? tiling.slots() : tiles;
  }

  /**
   * The fastest division of at most so many threads. One more thread either changes nothing or
   * gives a division that uses them all, so more threads never leave fewer busy.
   */
  public Division divide(int tiles, int threads) {
    int turns = turns(tiles);
    Division best = new Division(1, 1);
    double least = Double.POSITIVE_INFINITY;
    for (int busy = 1; threads > 1 && busy <= threads; busy++) {
      for (int workers = Math.min(busy, Math.min(turns, mostWorkers)); workers > 0; workers--) {
        if (busy % workers == 0) {
          double time = Math.ceilDiv(turns, workers) * tileTime(busy / workers);
          if (time < least) {
            least = time;
            best = new Division(workers, busy / workers);
          }
        }
      }
    }
    return best;
  }

  private double tileTime(int threads) {
    return tileTimes.computeIfAbsent(
        threads,
        _ ->
            BARRIER
                + IntStream.range(0, program.phases().size() / 2)
                    .mapToDouble(pair -> time(program.phases().get(2 * pair + 1), threads))
                    .sum());
  }

  /** Among how many of the threads some work is worth dividing. */
  public static int partitions(double work, int threads) {
    return Math.clamp((long) (work / WORK_PER_PARTITION), 1, threads);
  }

  /** Whether threads should divide each statement of a strip, rather than take whole strips. */
  public static boolean dividesWithin(Strips strips, int threads) {
    return threads > 1 && timeWithin(strips, threads) < timeByStrips(strips, threads);
  }

  private static double time(List<Statement> statements, int threads) {
    double time = 0;
    for (Statement statement : statements) {
      time +=
          switch (statement) {
            case Iteration steps -> steps.count() * time(steps.body(), threads);
            case Strips strips ->
                Math.min(timeWithin(strips, threads), timeByStrips(strips, threads));
            default -> divided(statement.work(), partitions(statement.work(), threads));
          };
    }
    return time;
  }

  private static double divided(double work, int partitions) {
    return partitions == 1 ? work : PARTITION_PENALTY * work / partitions + BARRIER;
  }

  private static double timeWithin(Strips strips, int threads) {
    return (strips.count() - 1) * time(strips.body(), threads) + time(strips.last(), threads);
  }

  private static double timeByStrips(Strips strips, int threads) {
    int partitions = strips.independent() ? partitions(strips.work(), threads) : 1;
    double slowest =
        (Math.ceilDiv(strips.count(), partitions) - 1) * time(strips.body(), 1)
            + time(strips.last(), 1);
    return partitions == 1 ? slowest : slowest + BARRIER;
  }
}
