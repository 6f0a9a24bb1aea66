package dev.argand.compiler.threads;

import dev.argand.compiler.threads.SpinningTeam.Seat;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A thread that serves a seat in a team, one in a group of that team, and one in a group of that
 * group. It spins briefly between jobs, since waking a parked thread takes as long as a small step;
 * then it parks, and later ends.
 */
final class Helper {
  static final long SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final int LEVELS = 3;

  private final int number;
  private final AtomicReferenceArray<@Nullable Seat> seats = new AtomicReferenceArray<>(LEVELS);
  private volatile @Nullable Thread thread;
  private volatile boolean parked;

  Helper(int number) {
    this.number = number;
  }

  /** Takes a seat in a team, at level 0, or in a group that is so many levels below one. */
  void join(Seat seat, int level) {
    // Even a write of the same seat would take the cache line from the spinning thread.
    if (!seat.equals(seats.get(level))) {
      seats.set(level, seat);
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
      if (anySeat(Seat::serve)) {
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
    if (!anySeat(Seat::hasWork)) {
      LockSupport.parkNanos(IDLE_NANOS);
    }
    parked = false;
    return System.nanoTime() - start < IDLE_NANOS && !Thread.interrupted();
  }

  private boolean anySeat(Predicate<Seat> test) {
    for (int level = LEVELS - 1; level >= 0; level--) {
      Seat seat = seats.get(level);
      if (seat != null && test.test(seat)) {
        return true;
      }
    }
    return false;
  }
}
