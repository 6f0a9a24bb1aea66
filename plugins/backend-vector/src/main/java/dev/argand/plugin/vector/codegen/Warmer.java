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
  /** The time in its plain form that makes a kernel hot: about half of what compiling it takes. */
  private static final long HOT_NANOS = 40_000_000;

  /** The first kernel also loads the Vector API, which less work than this would not repay. */
  private static final long FIRST_NANOS = 400_000_000;

  /** Enough to keep both of HotSpot's compilers busy, and few enough to keep to the order. */
  private static final int AT_ONCE = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);

  /** How often a kernel is generated afresh because its optimised code boxes vectors. */
  private static final int MOST_RETRIES = 2;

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
  private static volatile boolean running;
  private static volatile boolean begun;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<Candidate> candidates = new ArrayList<>();

  private static final class Candidate {
    final Kernel kernel;
    GeneratedCode generated;
    int rounds;
    int retries;

    Candidate(Kernel kernel) {
      this.kernel = kernel;
      generated = GeneratedCode.of(kernel.spec());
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

  static boolean isRunning() {
    return running;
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
    if (candidate.rounds < MOST_ROUNDS && !isOptimised(generated)) {
      return false;
    }
    // Code that was made from too thin a profile boxes its vectors, or is thrown away by this call.
    boolean boxes = bytesAllocatedBy(generated.rehearsal()) > 0;
    if (candidate.rounds < MOST_ROUNDS && !isOptimised(generated)) {
      return false;
    }
    if (boxes && candidate.rounds < MOST_ROUNDS && candidate.retries++ < MOST_RETRIES) {
      candidate.generated = GeneratedCode.of(candidate.kernel.spec());
      candidate.rounds = 0;
      return false;
    }
    candidate.kernel.swapIn(generated.code());
    synchronized (LOCK) {
      UNFINISHED.remove(candidate.kernel);
      LOCK.notifyAll();
    }
    return true;
  }

  private boolean isOptimised(GeneratedCode generated) {
    long bytes = bytesAllocatedBy(() -> generated.callEmpty(EMPTY_CALLS));
    return bytes < EMPTY_CALLS && threads.isThreadAllocatedMemoryEnabled();
  }

  private long bytesAllocatedBy(Runnable calls) {
    long before = threads.getCurrentThreadAllocatedBytes();
    calls.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
