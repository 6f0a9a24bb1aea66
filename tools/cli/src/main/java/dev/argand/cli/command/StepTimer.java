package dev.argand.cli.command;

import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** Times a step once the JIT compiler has finished with it. */
final class StepTimer {
  /** Warming up goes in rounds of this share of the time to measure. */
  private static final double ROUND = 1 / 8.0;

  private static final int QUIET_ROUNDS = 4;
  private static final int MOST_ROUNDS = 80;
  private static final int FEWEST_STEPS = 3;

  private final DoubleSupplier step;
  private final long[] times = new long[1 << 18];
  private int count;

  private StepTimer(DoubleSupplier step) {
    this.step = step;
  }

  /** The figures by name. The first step's time includes what {@code prepare} does. */
  static Map<String, Object> measure(Supplier<StepOptions.Step> prepare, double seconds) {
    long start = System.nanoTime();
    StepOptions.Step prepared = prepare.get();
    DoubleSupplier step = prepared.run();
    var _ = step.getAsDouble();
    long first = System.nanoTime();
    prepared.executable().warmUp();
    StepTimer timer = new StepTimer(step);
    timer.warmUp(seconds * ROUND);
    long warm = System.nanoTime();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getTotalThreadAllocatedBytes();
    timer.repeat(seconds, FEWEST_STEPS);
    long allocated = threads.getTotalThreadAllocatedBytes() - before;
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("median_ms", timer.median() / 1e6);
    figures.put("first_step_ms", (double) (first - start) / 1e6);
    figures.put("warm_up_ms", (double) (warm - first) / 1e6);
    figures.put("bytes_per_step", allocated / timer.count);
    figures.put("steps", timer.count);
    return figures;
  }

  /** Until several rounds in a row bring neither a faster step nor much compiling. */
  private void warmUp(double roundSeconds) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    long end = System.nanoTime() + (long) (MOST_ROUNDS * roundSeconds * 1e9);
    double best = Double.POSITIVE_INFINITY;
    for (int quiet = 0; quiet < QUIET_ROUNDS && System.nanoTime() - end < 0; ) {
      long compiled = compiler == null ? 0 : compiler.getTotalCompilationTime();
      repeat(roundSeconds, 1);
      long compiling = compiler == null ? 0 : compiler.getTotalCompilationTime() - compiled;
      double median = median();
      quiet = median < 0.97 * best || (double) compiling / 1e3 > 0.1 * roundSeconds ? 0 : quiet + 1;
      best = Math.min(best, median);
    }
  }

  private void repeat(double seconds, int fewest) {
    long now = System.nanoTime();
    long end = now + (long) (seconds * 1e9);
    for (count = 0; count < times.length && (count < fewest || now - end < 0); count++) {
      long start = now;
      var _ = step.getAsDouble();
      now = System.nanoTime();
      times[count] = now - start;
    }
  }

  private double median() {
    Arrays.sort(times, 0, count);
    return (double) (times[(count - 1) / 2] + times[count / 2]) / 2;
  }
}
