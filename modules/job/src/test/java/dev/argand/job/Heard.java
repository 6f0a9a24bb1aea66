package dev.argand.job;

import dev.argand.core.Precision;
import dev.argand.nn.RunSettings;
import dev.argand.train.Training;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/** Keeps a job's lines, and may do something after one of its steps. */
final class Heard implements JobListener {
  static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE).withThreads(1);

  final List<String> lines = new ArrayList<>();
  private final long step;
  private final Executable action;

  Heard() {
    this(-1, () -> {});
  }

  Heard(long step, Executable action) {
    this.step = step;
    this.action = action;
  }

  @Override
  public void note(String line) {
    lines.add(line);
  }

  @Override
  public void warn(String line) {
    lines.add(line);
  }

  @Override
  public void afterStep(Training training) {
    if (training.stepsDone() == step) {
      Assertions.assertDoesNotThrow(action);
    }
  }
}
