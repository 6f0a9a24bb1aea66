package dev.argand.compiler.run;

import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.graph.Primitive.Scan;
import java.util.*;
import java.util.function.BiConsumer;

/** Runs the steps of a scan in order. Threads can share only the statements within a step. */
final class IterationTask implements Task {
  private final int count;
  private final Scan.Direction direction;
  private final Launch[] body;

  IterationTask(Iteration iteration, Binder binder, int threads) {
    count = iteration.count();
    direction = iteration.direction();
    body =
        iteration.body().stream()
            .map(statement -> binder.launch(statement, threads))
            .toArray(Launch[]::new);
  }

  Launch[] body() {
    return body;
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    run(memory, (launch, own) -> launch.task().run(own, 0, 1));
  }

  /** Has {@code runner} run each statement of each step. */
  void run(WorkerMemory memory, BiConsumer<Launch, WorkerMemory> runner) {
    int outer = memory.step();
    for (int done = 0; done < count; done++) {
      memory.useStep(direction.step(done, count));
      for (Launch launch : body) {
        runner.accept(launch, memory);
      }
    }
    memory.useStep(outer);
  }
}
