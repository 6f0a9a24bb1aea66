package dev.argand.cli.command;

import dev.argand.cli.common.Console;
import dev.argand.cli.common.ProgressBar;
import dev.argand.train.Epoch;
import dev.argand.train.Training;
import java.util.List;
import java.util.function.Consumer;

/** Takes a run to its end while showing how far it is. */
final class Progress {
  private Progress() {}

  static void follow(Training training, Console console, Consumer<Training> afterStep) {
    try (ProgressBar bar = console.progress()) {
      while (!training.isDone()) {
        training.step();
        afterStep.accept(training);
        if (bar.isDue()) {
          bar.show((double) training.stepsDone() / (double) training.steps(), status(training));
        }
      }
    }
  }

  private static String status(Training training) {
    List<Epoch> epochs = training.history();
    String status = "epoch " + (epochs.size() + 1) + "  loss ";
    if (epochs.isEmpty()) {
      return status + Console.text(training.loss());
    }
    Epoch last = epochs.getLast();
    return status
        + Console.text(last.loss())
        + (last.validationLoss().isEmpty()
            ? ""
            : " / " + Console.text(last.validationLoss().getAsDouble()));
  }
}
