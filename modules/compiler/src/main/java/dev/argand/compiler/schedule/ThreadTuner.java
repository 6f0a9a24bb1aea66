package dev.argand.compiler.schedule;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * Finds by trial how many threads finish a short run soonest. No estimate can know that: passing
 * data between two cores costs several times more on some pairs than on others, and a thread that
 * sleeps between requests takes longer to wake than the run lasts. Results do not depend on the
 * threads, so trying is safe.
 *
 * <p>Runs are timed in windows. Now and then one window gets half or twice the threads, and that
 * number stays if its median is clearly lower. Each failure doubles the wait for the next trial.
 * One caller at a time may use a tuner.
 */
public final class ThreadTuner {
  private static final int WINDOW = 15;
  private static final int FIRST_WAIT = 2;
  private static final int LONGEST_WAIT = 128;
  private static final double CLEARLY = 0.9;

  /** A longer run pays for all the threads that the cost model gives it. */
  private static final long SHORT_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

  private final long[] times = new long[WINDOW];
  private int count;
  private int most;
  private int settled;
  private int current;
  private long settledNanos;
  private int wait;
  private int windowsLeft;
  private boolean triesMore;

  /** The threads for the next run. Another {@code limit} than the last starts the search anew. */
  public int threads(int limit) {
    if (limit != most) {
      most = limit;
      settled = limit;
      current = limit;
      count = 0;
      wait = FIRST_WAIT;
      windowsLeft = wait;
    }
    return current;
  }

  /** Notes how long that run took. */
  public void took(long nanos) {
    times[count++] = nanos;
    if (count == WINDOW) {
      count = 0;
      Arrays.sort(times);
      if (current == settled) {
        endUsualWindow(times[WINDOW / 2]);
      } else {
        endTrial(times[WINDOW / 2]);
      }
    }
  }

  private void endUsualWindow(long median) {
    settledNanos = median;
    if (--windowsLeft <= 0) {
      boolean mayHalve = settled > 1 && median < SHORT_NANOS;
      triesMore = settled < most && (triesMore || !mayHalve);
      current = triesMore ? Math.min(most, 2 * settled) : mayHalve ? settled / 2 : settled;
      windowsLeft = wait;
    }
  }

  private void endTrial(long median) {
    if (median < CLEARLY * settledNanos) {
      settled = current;
      wait = FIRST_WAIT;
    } else {
      current = settled;
      triesMore = !triesMore;
      wait = Math.min(LONGEST_WAIT, 2 * wait);
    }
    windowsLeft = wait;
  }
}
