package dev.argand.compiler.run;

import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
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

  /**
   * Statements that do not depend on each other, so that threads meet only after the last. One that
   * is too small for all threads goes to the next few in turn.
   */
  final class Together implements Stage, Task {
    private final Task[] tasks;
    private final int[] partitions;
    private final int[] firstThreads;
    private final int threads;

    Together(List<Launch> launches, int threads) {
      this.threads = threads;
      tasks = launches.stream().map(Launch::task).toArray(Task[]::new);
      partitions = launches.stream().mapToInt(launch -> launch.partitions(threads)).toArray();
      firstThreads = new int[tasks.length];
      for (int index = 0, next = 0; index < tasks.length; index++) {
        // A thread keeps its part of large statements, which it may still have in its cache.
        firstThreads[index] = partitions[index] == threads ? 0 : next;
        next = (next + partitions[index]) % threads;
      }
    }

    @Override
    public void run(Worker worker) {
      worker.divide(this, threads);
    }

    @Override
    public void run(WorkerMemory memory, int thread, int count) {
      for (int index = 0; index < tasks.length; index++) {
        int partition = Math.floorMod(thread - firstThreads[index], threads);
        if (partition < partitions[index]) {
          tasks[index].run(memory, partition, partitions[index]);
        }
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

  /** Strips in order, with the threads dividing each strip's statements. */
  record StripByStrip(int count, List<Stage> body, List<Stage> last) implements Stage {
    @Override
    public void run(Worker worker) {
      for (int strip = 0; strip < count; strip++) {
        worker.memory().useStrip(strip);
        worker.run(strip == count - 1 ? last : body);
      }
    }
  }
}
