package dev.argand.plugin.vector.codegen;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Has HotSpot compile hot kernels in the background, the hottest first, and swaps them in.
 *
 * <p>Java cannot ask for a compilation. So a thread, which ends when it has nothing to do,
 * generates a kernel and calls it in rounds. Most calls are {@linkplain GeneratedCode#callEmpty
 * empty}: they raise HotSpot's counters at no cost, and stop allocating once the optimised code is
 * installed. A {@link Rehearsal} now and then fills in the profile from which that code is made.
 */
final class Warmer {
  /** The time in its plain form that makes a kernel hot. */
  private static final long HOT_NANOS = Long.getLong("hot", 40) * 1_000_000;

  /** The first kernel also loads the Vector API, which less work than this would not repay. */
  private static final long FIRST_NANOS = Long.getLong("first", 400) * 1_000_000;

  /** Enough to keep both of HotSpot's compilers busy, and few enough to keep to the order. */
  private static final int AT_ONCE =
      Math.max(Integer.getInteger("once", 2), Runtime.getRuntime().availableProcessors() / 2);

  private static final int EMPTY_CALLS = 500;

  /** HotSpot optimises after 5,000 profiled calls, and a rehearsal must be among them. */
  private static final int ROUNDS_PER_REHEARSAL = 8;

  private static final Duration PAUSE = Duration.ofMillis(1);

  /** Where the optimised code never comes, or does not show, the kernel is swapped in anyway. */
  private static final int MOST_ROUNDS = 10_000;

  private static final AtomicLong ALL_PLAIN_NANOS = new AtomicLong();

  /** Guards the fields below, and is notified when a kernel leaves {@link #UNFINISHED}. */
  private static final Object LOCK = new Object();

  private static final Set<Kernel> UNFINISHED = new HashSet<>();
  private static final Set<Kernel> WAITING = new HashSet<>();
  private static boolean running;
  private static volatile boolean begun;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<Candidate> candidates = new ArrayList<>();

  private static final class Candidate {
    final Kernel kernel;
    final GeneratedCode generated;
    int rounds;
    long t0 = System.nanoTime(), t1;

    Candidate(Kernel kernel) {
      this.kernel = kernel;
      generated = GeneratedCode.of(kernel.spec());
      t1 = System.nanoTime();
    }
  }

  private Warmer() {}

  /** Takes note that a kernel, which had spent {@code before} in its plain form, has spent more. */
  static void notice(Kernel kernel, long before, long more) {
    if (before < HOT_NANOS && before + more >= HOT_NANOS) {
      enqueue(List.of(kernel));
    }
    if (!begun && ALL_PLAIN_NANOS.addAndGet(more) >= FIRST_NANOS) {
      begun = true;
      enqueue(List.of());
    }
  }

  /** Blocks until the kernels are swapped in. */
  static void await(List<Kernel> kernels) {
    synchronized (LOCK) {
      begun = true;
      enqueue(kernels);
      try {
        while (!Collections.disjoint(UNFINISHED, kernels)) {
          LOCK.wait();
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new CancellationException("interrupted while warming up");
      }
    }
  }

  private static void enqueue(List<Kernel> kernels) {
    synchronized (LOCK) {
      for (Kernel kernel : kernels) {
        if (!kernel.isGenerated() && UNFINISHED.add(kernel)) {
          WAITING.add(kernel);
        }
      }
      if (begun && !running && !WAITING.isEmpty()) {
        Thread.ofPlatform()
            .name("argand-warmer")
            .daemon()
            .inheritInheritableThreadLocals(false)
            .start(Warmer::work);
        running = true;
      }
    }
  }

  /** If this fails, as for lack of memory, the kernels that are left stay plain. */
  private static void work() {
    boolean failed = true;
    try {
      new Warmer().warmAll();
      failed = false;
    } finally {
      synchronized (LOCK) {
        running = false;
        if (failed) {
          WAITING.clear();
          UNFINISHED.clear();
          LOCK.notifyAll();
        }
        // A kernel may have come since the last look.
        enqueue(List.of());
      }
    }
  }

  private void warmAll() {
    do {
      Kernel next = candidates.size() < AT_ONCE ? takeHottest() : null;
      if (next != null) {
        candidates.add(new Candidate(next));
      }
      candidates.removeIf(this::finishesRound);
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    } while (!candidates.isEmpty());
  }

  private static @Nullable Kernel takeHottest() {
    synchronized (LOCK) {
      Kernel hottest =
          WAITING.stream().max(Comparator.comparingLong(Kernel::plainNanos)).orElse(null);
      WAITING.remove(hottest);
      return hottest;
    }
  }

  /** Takes one round, and swaps the kernel in if it is ready. */
  private boolean finishesRound(Candidate candidate) {
    GeneratedCode generated = candidate.generated;
    if (candidate.rounds++ % ROUNDS_PER_REHEARSAL == 0) {
      generated.rehearsal().run();
    }
    if (candidate.rounds < MOST_ROUNDS && !staysOptimised(generated)) {
      return false;
    }
    if (Boolean.getBoolean("trace"))
      System.err.printf(
          "%5d %s heat %d gen %d wait %d rounds %d%n",
          ManagementFactory.getRuntimeMXBean().getUptime(),
          candidate.kernel.spec().name(),
          candidate.kernel.plainNanos() / 1000000,
          (candidate.t1 - candidate.t0) / 1000000,
          (System.nanoTime() - candidate.t1) / 1000000,
          candidate.rounds);
    candidate.kernel.swapIn(generated.code());
    synchronized (LOCK) {
      UNFINISHED.remove(candidate.kernel);
      LOCK.notifyAll();
    }
    return true;
  }

  /** Code that was made from too thin a profile is thrown away by the first call that does work. */
  private boolean staysOptimised(GeneratedCode generated) {
    if (!isOptimised(generated)) {
      return false;
    }
    generated.rehearsal().run();
    return isOptimised(generated);
  }

  private boolean isOptimised(GeneratedCode generated) {
    long before = threads.getCurrentThreadAllocatedBytes();
    generated.callEmpty(EMPTY_CALLS);
    return before >= 0 && threads.getCurrentThreadAllocatedBytes() - before < EMPTY_CALLS;
  }
}
