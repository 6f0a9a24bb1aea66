package dev.argand.compiler.loop;

import java.util.List;

/** A statement, ready to run. */
@FunctionalInterface
public interface Task {
  /**
   * Does one of {@code partitions} partitions of the work. The partitions may run at once on
   * different threads, and the result must not depend on how many there are.
   */
  void run(WorkerMemory memory, int partition, int partitions);

  /** The equal, indivisible pieces of its work. More partitions than these would be empty. */
  default int grains() {
    return Integer.MAX_VALUE;
  }

  /** Roughly how many times as long its operations take as those of a large matrix product. */
  default double slowness() {
    return 1;
  }

  /** The names of the generated kernels that it runs, the main one first. */
  default List<String> kernels() {
    return List.of();
  }

  /** Where partition {@code partition} of {@code count} items starts. */
  static int start(int count, int partition, int partitions) {
    return (int) ((long) count * partition / partitions);
  }
}
