package dev.argand.compiler.run;

import com.google.common.base.Throwables;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The process's helper threads, one for each further core. They spin briefly between jobs, since
 * waking a parked thread takes as long as a small step; then they park, and later end.
 *
 * <p>A caller does itself any partition that no helper has started, so it never waits for a thread
 * that is busy elsewhere or has no core. A partition's result does not depend on who runs it.
 */
final class ThreadPool {
  /** Work in partitions that may run at once. */
  interface Job {
    void run(int partition, int partitions);
  }

  private static final long SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final ThreadPool INSTANCE = new ThreadPool();

  private final Helper[] helpers =
      IntStream.range(1, Runtime.getRuntime().availableProcessors())
          .mapToObj(Helper::new)
          .toArray(Helper[]::new);
  private final AtomicBoolean busy = new AtomicBoolean();
  private final AtomicInteger unfinished = new AtomicInteger();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private int partitions;
  private int workers;

  private ThreadPool() {}

  /** Runs every partition of a job and returns when all are done. */
  static void run(Job job, int partitions) {
    if (partitions > 1 && INSTANCE.busy.compareAndSet(false, true)) {
      try {
        INSTANCE.lead(job, partitions);
      } finally {
        INSTANCE.busy.set(false);
      }
    } else {
      for (int partition = 0; partition < partitions; partition++) {
        job.run(partition, partitions);
      }
    }
  }

  private void lead(Job job, int count) {
    partitions = count;
    workers = Math.min(count, helpers.length + 1);
    unfinished.set(workers);
    for (int worker = 1; worker < workers; worker++) {
      helpers[worker - 1].offer(job);
    }
    work(job, 0);
    for (int worker = 1; worker < workers; worker++) {
      helpers[worker - 1].takeOffer();
    }
    for (long start = System.nanoTime(); unfinished.get() > 0; ) {
      if (System.nanoTime() - start < 10 * SPIN_NANOS) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(SPIN_NANOS / 4);
      }
    }
    Throwable thrown = failure.getAndSet(null);
    if (thrown != null) {
      Throwables.throwIfUnchecked(thrown);
      throw new IllegalStateException(thrown);
    }
  }

  private void work(Job job, int worker) {
    try {
      for (int partition = worker; partition < partitions; partition += workers) {
        job.run(partition, partitions);
      }
    } catch (RuntimeException | Error thrown) {
      failure.compareAndSet(null, thrown);
    } finally {
      unfinished.decrementAndGet();
    }
  }

  private final class Helper {
    private final int worker;
    private final AtomicReference<@Nullable Job> offered = new AtomicReference<>();
    private volatile @Nullable Thread thread;
    private volatile boolean parked;

    Helper(int worker) {
      this.worker = worker;
    }

    void offer(Job job) {
      offered.set(job);
      if (thread == null) {
        Thread started =
            Thread.ofPlatform()
                .daemon()
                .name("argand-" + worker)
                .inheritInheritableThreadLocals(false)
                .unstarted(this::serve);
        thread = started;
        started.start();
      } else if (parked) {
        LockSupport.unpark(thread);
      }
    }

    boolean takeOffer() {
      Job job = offered.get() == null ? null : offered.getAndSet(null);
      if (job != null) {
        work(job, worker);
      }
      return job != null;
    }

    private void serve() {
      for (long since = System.nanoTime(), idle = 0;
          idle < IDLE_NANOS;
          idle = System.nanoTime() - since) {
        if (takeOffer()) {
          since = System.nanoTime();
        } else if (idle < SPIN_NANOS) {
          Thread.onSpinWait();
        } else {
          parked = true;
          if (offered.get() == null) {
            LockSupport.parkNanos(IDLE_NANOS);
          }
          parked = false;
          since =
              offered.get() == null && System.nanoTime() - since >= IDLE_NANOS
                  ? since
                  : System.nanoTime();
        }
      }
      thread = null;
    }
  }
}
