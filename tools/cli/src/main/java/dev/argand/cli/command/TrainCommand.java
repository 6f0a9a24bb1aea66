package dev.argand.cli.command;

import dev.argand.cli.common.Console;
import dev.argand.cli.common.ExampleOptions;
import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.Outputs;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.cli.report.Report;
import dev.argand.io.dataset.FileDataset;
import dev.argand.io.dataset.ReadOptions.Align;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.store.SavedModels;
import dev.argand.theory.ModelVerdict;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Trains and saves a model. */
@Command(
    name = "train",
    description = "Trains a model and saves it. Each key under 'train' is also a flag.",
    modelTransformer = TrainFlags.class)
@SuppressWarnings("NullAway.Init")
public final class TrainCommand extends Subcommand {
  @Mixin private ExampleOptions examples;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The saved model.")
  private Path out;

  @Option(names = "--report", paramLabel = "FILE", description = "Writes an HTML page of the run.")
  private @Nullable Path report;

  @Option(names = "--resume", description = "Goes on from the checkpoint of an interrupted run.")
  private boolean resume;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "SECONDS",
      description = "Default: 10, or longer where that would cost over 2%% of the time.")
  private double checkpointSeconds = 10;

  @Mixin private ModelOptions model;
  @Mixin private RunOptions run;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  TrainCommand() {}

  @Override
  public void run() {
    try (Checkpoints checkpoints = new Checkpoints(out, checkpointSeconds, console())) {
      train(checkpoints, console());
    }
  }

  private void train(Checkpoints checkpoints, Console console) {
    Outputs.check(
        Stream.concat(Stream.of(out, checkpoints.file()), Stream.ofNullable(report)).toList(),
        Stream.of(model.files(), examples.files()).flatMap(List::stream).toList());
    Network network = model.network(TrainFlags.given(spec()));
    FileDataset data = examples.open(network, Align.CHECK, console);
    Trainer trainer = Trainer.of(network.withNotes(examples.notes(data)), run.settings());
    Training training = (resume ? checkpoints.resume(trainer) : trainer).start(data);
    console.note("Read " + training.description() + ".");
    ModelVerdict.restriction(network).ifPresent(why -> console.note("Note: " + why));
    long start = System.nanoTime();
    checkpoints.begin(training, resume);
    Progress.follow(training, console, checkpoints);
    double seconds = (double) (System.nanoTime() - start) / 1e9;
    Network trained = training.network();
    SavedModels.save(trained, out);
    checkpoints.discard();
    console.note("Saved " + out + ".");
    if (report != null) {
      Predictor predictor = trained.predictor(run.settings());
      Report.of("Training of " + out.getFileName(), predictor)
          .scores("On the training data", Evaluator.of(predictor).evaluate(data), data.preview())
          .losses(training.history())
          .write(report);
      console.note("Wrote " + report + ".");
    }
    console.results(summary(training, seconds), json);
  }

  private static Map<String, Object> summary(Training training, double seconds) {
    Map<String, Object> summary = new LinkedHashMap<>();
    if (!training.history().isEmpty()) {
      summary.put("loss", training.history().getLast().loss());
      training
          .history()
          .getLast()
          .validationLoss()
          .ifPresent(loss -> summary.put("validation_loss", loss));
    }
    training.bestEpoch().ifPresent(best -> summary.put("best_epoch", best.number()));
    summary.put("epochs", training.history().size());
    summary.put("parameters", training.network().parameterCount());
    summary.put("seconds", seconds);
    return summary;
  }
}
