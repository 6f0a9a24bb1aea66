package dev.argand.compiler.run;

import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Shape;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs strips in order. A partition is some whole strips. */
final class StripTask implements Task {
  private final int count;
  private final Task[] body;
  private final Task[] last;

  StripTask(Strips strips, Binder binder) {
    count = strips.count();
    body = bind(strips.body(), strips, binder);
    last =
        spaces(strips.last()).equals(spaces(strips.body()))
            ? body
            : bind(strips.last(), strips, binder);
  }

  private static Task[] bind(List<Statement> statements, Strips strips, Binder binder) {
    return IntStream.range(0, statements.size())
        .mapToObj(index -> binder.bind(statements.get(index), strips.sources().get(index)))
        .toArray(Task[]::new);
  }

  /** The kernels of one statement, in all strips. */
  List<String> kernels(int index) {
    return Stream.of(body[index], last[index])
        .flatMap(task -> task.kernels().stream())
        .distinct()
        .toList();
  }

  private static List<Shape> spaces(List<Statement> statements) {
    return statements.stream().map(Statement::space).toList();
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int end = Task.start(count, partition + 1, partitions);
    for (int strip = Task.start(count, partition, partitions); strip < end; strip++) {
      memory.useStrip(strip);
      for (Task task : strip == count - 1 ? last : body) {
        task.run(memory, 0, 1);
      }
    }
  }
}
