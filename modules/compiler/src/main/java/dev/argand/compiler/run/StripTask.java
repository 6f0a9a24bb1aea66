package dev.argand.compiler.run;

import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Shape;
import java.util.List;
import java.util.stream.Stream;

/** Runs strips in order. A partition is some whole strips. */
final class StripTask implements Task {
  private final int count;
  private final int grains;
  private final List<Launch> body;
  private final List<Launch> last;
  private final Task[] bodyTasks;
  private final Task[] lastTasks;

  StripTask(Strips strips, Binder binder) {
    count = strips.count();
    grains = strips.independent() ? count : 1;
    body = binder.launches(strips.body(), strips);
    last =
        spaces(strips.last()).equals(spaces(strips.body()))
            ? body
            : binder.launches(strips.last(), strips);
    bodyTasks = Launch.tasks(body);
    lastTasks = Launch.tasks(last);
  }

  List<Launch> body() {
    return body;
  }

  List<Launch> last() {
    return last;
  }

  /** The kernels of one statement, in all strips. */
  List<String> kernels(int index) {
    return Stream.of(bodyTasks[index], lastTasks[index])
        .flatMap(task -> task.kernels().stream())
        .distinct()
        .toList();
  }

  @Override
  public double slowness() {
    double work = body.stream().mapToDouble(launch -> launch.statement().work()).sum();
    return body.stream().mapToDouble(Launch::time).sum() / work;
  }

  @Override
  public int grains() {
    return grains;
  }

  private static List<Shape> spaces(List<Statement> statements) {
    return statements.stream().map(Statement::space).toList();
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int end = Task.start(count, partition + 1, partitions);
    for (int strip = Task.start(count, partition, partitions); strip < end; strip++) {
      memory.useStrip(strip);
      for (Task task : strip == count - 1 ? lastTasks : bodyTasks) {
        task.run(memory, 0, 1);
      }
    }
  }
}
