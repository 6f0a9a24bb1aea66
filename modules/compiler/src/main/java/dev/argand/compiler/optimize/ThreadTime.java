package dev.argand.compiler.optimize;

import com.google.common.math.IntMath;
import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import java.math.RoundingMode;
import java.util.List;

/** Estimates how long statements take when threads divide them. Times are counted in operations. */
public final class ThreadTime {
  /** What it takes for two threads to start on some statements and meet after them. */
  public static final double BARRIER = 30_000;

  /** Less work than this is done sooner than it could be shared. */
  private static final double WORK_PER_PARTITION = 40_000;

  /** Partitions are slower than the whole, since they read what other cores have written. */
  private static final double PARTITION_PENALTY = 1.25;

  private ThreadTime() {}

  /** Among how many of the threads some work is worth dividing. */
  public static int partitions(double work, int threads) {
    return Math.clamp((long) (work / WORK_PER_PARTITION), 1, threads);
  }

  /** The time of some statements on so many threads. */
  public static double of(List<Statement> statements, int threads) {
    double time = 0;
    double alike = 0;
    for (int index = 0; index < statements.size(); index++) {
      Statement statement = statements.get(index);
      if (statement instanceof Iteration steps) {
        time += steps.count() * of(steps.body(), threads);
      } else if (statement instanceof Strips strips) {
        time += of(strips, threads, threadsOfStrip(strips, threads));
      } else {
        // Neighbours of equal work, such as a complex product's three, mostly share a barrier.
        alike += statement.work();
        if (index + 1 == statements.size()
            || statements.get(index + 1).work() != statement.work()) {
          time += divided(alike, partitions(alike, threads));
          alike = 0;
        }
      }
    }
    return time;
  }

  /** Whether the threads would divide the statements inside this one, and meet between them. */
  public static boolean meetsWithin(Statement statement, int threads) {
    return statement instanceof Iteration
        || (statement instanceof Strips strips && threadsOfStrip(strips, threads) > 1);
  }

  /** How many of the threads should work on the same strip. */
  public static int threadsOfStrip(Strips strips, int threads) {
    int best = 1;
    double least = threads == 1 ? 0 : of(strips, threads, 1);
    for (int groups = groups(strips, threads, 2); groups > 0; groups--) {
      double time = of(strips, threads, threads / groups);
      if (time < least) {
        least = time;
        best = threads / groups;
      }
    }
    return best;
  }

  /** How many strips run at once, if each has so many of the threads. */
  public static int groups(Strips strips, int threads, int threadsOfStrip) {
    return Math.min(threads / threadsOfStrip, strips.independent() ? strips.count() : 1);
  }

  private static double of(Strips strips, int threads, int threadsOfStrip) {
    int groups = partitions(strips.work(), groups(strips, threads, threadsOfStrip));
    return (Math.ceilDiv(strips.count(), groups) - 1) * of(strips.body(), threadsOfStrip)
        + of(strips.last(), threadsOfStrip)
        + barrier(groups);
  }

  private static double divided(double work, int partitions) {
    return partitions == 1 ? work : PARTITION_PENALTY * work / partitions + barrier(partitions);
  }

  /** Threads meet in pairs, then in pairs of pairs, and so on. */
  static double barrier(int threads) {
    return BARRIER * IntMath.log2(threads, RoundingMode.CEILING);
  }
}
