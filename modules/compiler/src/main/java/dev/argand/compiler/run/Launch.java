package dev.argand.compiler.run;

import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.optimize.ThreadTime;
import java.util.List;

/** A statement with the task that runs it. */
record Launch(Statement statement, Task task) {
  static Task[] tasks(List<Launch> launches) {
    return launches.stream().map(Launch::task).toArray(Task[]::new);
  }

  /** How long it takes on one thread, in the operations of a matrix product. */
  double time() {
    return statement.work() * task.slowness();
  }

  /** The partitions that so many threads should make of the task. */
  int partitions(int threads) {
    return ThreadTime.partitions(time(), Math.min(threads, task.grains()));
  }
}
