package dev.argand.compiler.threads;

import dev.argand.compiler.threads.SpinningTeam.Seat;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread that serves a seat in a team and one in a group of that team. It spins briefly between
 * jobs, since waking a parked thread takes as long as a small step; then it parks, and later ends.
 */
final class Helper {
  static final long SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final int number;
  private volatile @Nullable Seat inTeam;
  private volatile @Nullable Seat inGroup;
  private volatile @Nullable Thread thread;
  private volatile boolean parked;

  Helper(int number) {
    this.number = number;
  }

  void joinTeam(Seat seat) {
    inTeam = seat;
    inGroup = seat;
  }

  void joinGroup(Seat seat) {
    // Even a write of the same seat would take the cache line from the spinning thread.
    if (!seat.equals(inGroup)) {
      inGroup = seat;
    }
  }

  /** Sees to it that the thread looks at its seats. */
  void wake() {
    if (thread == null) {
      Thread started =
          Thread.ofPlatform()
              .daemon()
              .name("argand-" + number)
              .inheritInheritableThreadLocals(false)
              .unstarted(this::serve);
      thread = started;
      started.start();
    } else if (parked) {
      LockSupport.unpark(thread);
    }
  }

  private void serve() {
    long since = System.nanoTime();
    while (true) {
      if (serves(inGroup) || serves(inTeam)) {
        since = System.nanoTime();
      } else if (System.nanoTime() - since < SPIN_NANOS) {
        Thread.onSpinWait();
      } else if (parkUntilWoken()) {
        since = System.nanoTime();
      } else {
        thread = null;
        return;
      }
    }
  }

  /** Whether it was woken in time. An interrupt, by which containers clean up, is no waking. */
  private boolean parkUntilWoken() {
    long start = System.nanoTime();
    parked = true;
    if (!hasWork(inGroup) && !hasWork(inTeam)) {
      LockSupport.parkNanos(IDLE_NANOS);
    }
    parked = false;
    return System.nanoTime() - start < IDLE_NANOS && !Thread.interrupted();
  }

  private static boolean serves(@Nullable Seat seat) {
    return seat != null && seat.serve();
  }

  private static boolean hasWork(@Nullable Seat seat) {
    return seat != null && seat.hasWork();
  }
}
