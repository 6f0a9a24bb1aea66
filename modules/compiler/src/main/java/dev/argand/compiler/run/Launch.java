package dev.argand.compiler.run;

import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.schedule.Scheduler;

/** A statement with the task that runs it. */
record Launch(Statement statement, Task task) {
  /** The partitions that so many threads should make of the task. */
  int partitions(int threads) {
    int most =
        statement instanceof Strips strips
            ? Math.min(threads, strips.independent() ? strips.count() : 1)
            : threads;
    return Scheduler.partitions(statement.work(), most);
  }
}
