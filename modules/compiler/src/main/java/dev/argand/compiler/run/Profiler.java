package dev.argand.compiler.run;

import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.backend.Executable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Adds up the time that tasks take. Only the plans made for a profile have such tasks. */
final class Profiler {
  private record Timer(List<String> labels, String kernel, LongAdder nanos) {}

  private record Timed(Task task, LongAdder nanos) implements Task {
    @Override
    public void run(WorkerMemory memory, int partition, int partitions) {
      long start = System.nanoTime();
      task.run(memory, partition, partitions);
      nanos.add(System.nanoTime() - start);
    }

    @Override
    public int grains() {
      return task.grains();
    }

    @Override
    public double slowness() {
      return task.slowness();
    }
  }

  private final List<Timer> timers = Collections.synchronizedList(new ArrayList<>());

  Task timed(Task task, List<String> labels, String kernel) {
    Timer timer = new Timer(labels, kernel, new LongAdder());
    timers.add(timer);
    return new Timed(task, timer.nanos);
  }

  void reset() {
    timers.forEach(timer -> timer.nanos.reset());
  }

  List<Executable.Timing> timings() {
    return timers.stream()
        .map(timer -> new Executable.Timing(timer.labels, timer.kernel, timer.nanos.sum()))
        .toList();
  }
}
