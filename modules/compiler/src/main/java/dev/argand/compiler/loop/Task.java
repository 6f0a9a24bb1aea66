package dev.argand.compiler.loop;

/** A statement, ready to run. */
@FunctionalInterface
public interface Task {
  /**
   * Does one of {@code shares} shares of the work. The shares may run at once on different threads,
   * and the result must not depend on how many there are.
   */
  void run(Memory memory, int share, int shares);

  /** Where share {@code share} of {@code count} items starts. */
  static int start(int count, int share, int shares) {
    return (int) ((long) count * share / shares);
  }
}
