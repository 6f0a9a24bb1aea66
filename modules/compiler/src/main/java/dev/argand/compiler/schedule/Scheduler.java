package dev.argand.compiler.schedule;

import dev.argand.compiler.lower.LoopProgram;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.optimize.ThreadTime;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Divides threads on two levels. A <em>worker</em> takes whole tiles through the program and meets
 * the other workers once a phase. Its own threads each take a <em>partition</em> of every large
 * statement, and meet after it. All divisions give the same bits, so the scheduler simply takes the
 * one with the least estimated time.
 */
public final class Scheduler {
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
            ThreadTime.BARRIER
                + IntStream.range(0, program.phases().size() / 2)
                    .mapToDouble(pair -> ThreadTime.of(program.phases().get(2 * pair + 1), threads))
                    .sum());
  }
}
