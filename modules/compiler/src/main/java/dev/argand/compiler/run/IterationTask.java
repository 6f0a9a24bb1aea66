package dev.argand.compiler.run;

import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.graph.Primitive.Scan;
import java.util.List;

/** Runs the steps of a scan in order, on one thread. */
final class IterationTask implements Task {
  private final int count;
  private final Scan.Direction direction;
  private final List<Launch> body;
  private final Task[] tasks;

  IterationTask(Iteration iteration, Binder binder) {
    count = iteration.count();
    direction = iteration.direction();
    body = binder.launches(iteration.body());
    tasks = Launch.tasks(body);
  }

  List<Launch> body() {
    return body;
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int outer = memory.step();
    for (int done = 0; done < count; done++) {
      memory.useStep(direction.step(done, count));
      for (Task task : tasks) {
        task.run(memory, 0, 1);
      }
    }
    memory.useStep(outer);
  }
}
