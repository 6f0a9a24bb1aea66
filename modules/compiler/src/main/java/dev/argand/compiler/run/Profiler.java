package dev.argand.compiler.run;

import dev.argand.compiler.loop.Task;
import dev.argand.core.backend.Executable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Adds up the time that tasks take. Only the plans made for a profile have such tasks. */
final class Profiler {
  private record Timer(List<String> labels, String kernel, LongAdder nanos) {}

  private final List<Timer> timers = Collections.synchronizedList(new ArrayList<>());

  Task timed(Task task, List<String> labels, String kernel) {
    Timer timer = new Timer(labels, kernel, new LongAdder());
    timers.add(timer);
    return (memory, partition, partitions) -> {
      long start = System.nanoTime();
      task.run(memory, partition, partitions);
      timer.nanos.add(System.nanoTime() - start);
    };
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
