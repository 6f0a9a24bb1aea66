package dev.argand.compiler.run;

import dev.argand.compiler.loop.Task;

/** A statement bound to what runs it, in at most {@code partitions} partitions. */
record Launch(Task task, int partitions) {
  /** Less work than this, in operations, is done sooner than it could be shared. */
  private static final double WORK_PER_PARTITION = 40_000;

  static Launch of(Task task, double work, int threads) {
    return new Launch(task, partitionsFor(work, threads));
  }

  static int partitionsFor(double work, int threads) {
    return Math.clamp((long) (work / WORK_PER_PARTITION), 1, threads);
  }
}
