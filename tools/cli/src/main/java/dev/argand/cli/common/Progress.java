package dev.argand.cli.common;

import dev.argand.job.JobListener;
import dev.argand.train.Epoch;
import dev.argand.train.Training;
import java.nio.file.Path;
import java.util.List;

/** Shows a job on the console: its messages, and how far its training is. */
public final class Progress implements JobListener {
  private final Console console;
  private ProgressBar bar;

  /** Shows on this console. */
  public Progress(Console console) {
    this.console = console;
    this.bar = console.progress();
  }

  @Override
  public void note(String line) {
    console.note(line);
  }

  @Override
  public void warn(String line) {
    console.note(line);
  }

  @Override
  public void interrupted(Path checkpoint) {
    console.note("Interrupted. Add --resume to the same command to go on from here.");
  }

  @Override
  public void afterStep(Training training) {
    if (training.isDone()) {
      console.eraseProgress();
      bar = console.progress();
    } else if (bar.isDue()) {
      bar.show((double) training.stepsDone() / (double) training.steps(), status(training));
    }
  }

  private static String status(Training training) {
    List<Epoch> epochs = training.history();
    String status = "epoch " + (epochs.size() + 1) + "  loss ";
    if (epochs.isEmpty()) {
      return status + Console.text(training.loss());
    }
    Epoch last = epochs.getLast();
    status += Console.text(last.loss());
    if (last.validationLoss().isEmpty()) {
      return status;
    }
    // The metrics come first, since a narrow terminal cuts the end.
    StringBuilder validated = new StringBuilder(status + "  validation");
    last.metrics()
        .forEach((name, figure) -> validated.append(" " + name + " " + Console.text(figure) + ","));
    return validated + " loss " + Console.text(last.validationLoss().getAsDouble());
  }
}
