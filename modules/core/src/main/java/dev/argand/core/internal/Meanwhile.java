package dev.argand.core.internal;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Uses the time that data take to read for work that will most likely be needed after it. */
public final class Meanwhile {
  /**
   * The pause before each task. A guess costs processor time, which a short read does not repay.
   */
  private static final long PATIENCE_MILLIS = 100;

  private Meanwhile() {}

  /**
   * Gives what {@code reading} does, on the caller's thread. For as long as that lasts, another
   * thread starts one task after the other. A task's fault is dropped: if its work is needed, the
   * caller meets the fault when it does the work itself.
   */
  public static <T> T of(Supplier<T> reading, List<Runnable> tasks) {
    CountDownLatch read = new CountDownLatch(1);
    Thread.ofPlatform()
        .name("argand-planner")
        .daemon()
        .uncaughtExceptionHandler((_, _) -> {})
        .start(() -> {
          for (Runnable task : tasks) {
            if (!Uninterruptibles.awaitUninterruptibly(
                read, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
              task.run();
            }
          }
        });
    try {
      return reading.get();
    } finally {
      read.countDown();
    }
  }
}
