package dev.argand.compiler.run;

import dev.argand.compiler.loop.Memory;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.Target;
import dev.argand.compiler.loop.Task;
import dev.argand.core.Shape;
import java.util.List;

/** Runs strips in order. Threads share the strips, not the statements within one. */
final class StripTask implements Task {
  private final int count;
  private final Task[] body;
  private final Task[] last;

  StripTask(Strips strips, Target target) {
    count = strips.count();
    body = strips.body().stream().map(each -> Step.bind(each, target)).toArray(Task[]::new);
    last =
        spaces(strips.last()).equals(spaces(strips.body()))
            ? body
            : strips.last().stream().map(each -> Step.bind(each, target)).toArray(Task[]::new);
  }

  private static List<Shape> spaces(List<Statement> statements) {
    return statements.stream().map(Statement::space).toList();
  }

  @Override
  public void run(Memory memory, int share, int shares) {
    int end = Task.start(count, share + 1, shares);
    for (int strip = Task.start(count, share, shares); strip < end; strip++) {
      memory.useStrip(strip);
      for (Task task : strip == count - 1 ? last : body) {
        task.run(memory, 0, 1);
      }
    }
  }
}
