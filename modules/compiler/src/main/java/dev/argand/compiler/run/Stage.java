package dev.argand.compiler.run;

import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.schedule.Balancing;
import dev.argand.compiler.schedule.Balancing.Piece;
import java.util.List;

/** Part of a phase, as a worker with a certain number of threads runs it. */
interface Stage {
  void run(Worker worker);

  /** A task that the worker does without its other threads. */
  record Alone(Task task) implements Stage {
    @Override
    public void run(Worker worker) {
      task.run(worker.memory(), 0, 1);
    }
  }

  /** Statements that do not depend on each other, so that threads meet only after the last. */
  final class Together implements Stage, Task {
    private final Task[] tasks;
    private final Piece[][] byThread;

    Together(List<Launch> launches, int threads) {
      tasks = Launch.tasks(launches);
      byThread =
          Balancing.of(
              launches.stream()
                  .map(launch ->
                      new Balancing.Item(
                          launch.time(), launch.task().grains(), launch.partitions(threads)))
                  .toList(),
              threads);
    }

    @Override
    public void run(Worker worker) {
      worker.divide(this, byThread.length);
    }

    @Override
    public void run(WorkerMemory memory, int thread, int threads) {
      for (Piece piece : byThread[thread]) {
        tasks[piece.item()].run(memory, piece.partition(), piece.partitions());
      }
    }
  }

  /** The steps of a scan in order, with the threads dividing each step's statements. */
  record StepByStep(Iteration steps, List<Stage> body) implements Stage {
    @Override
    public void run(Worker worker) {
      int outer = worker.memory().step();
      for (int done = 0; done < steps.count(); done++) {
        worker.memory().useStep(steps.direction().step(done, steps.count()));
        worker.run(body);
      }
      worker.memory().useStep(outer);
    }
  }

  /** Strips dealt to some groups of threads, each of which divides the statements of its strip. */
  record StripByStrip(int count, int groups, List<Stage> body, List<Stage> last)
      implements Stage, Worker.GroupTask {
    @Override
    public void run(Worker worker) {
      worker.divideAmongGroups(this, groups);
    }

    @Override
    public void run(Worker group, int partition, int partitions) {
      int end = Task.start(count, partition + 1, partitions);
      for (int strip = Task.start(count, partition, partitions); strip < end; strip++) {
        group.memory().useStrip(strip);
        group.run(strip == count - 1 ? last : body);
      }
    }
  }
}
