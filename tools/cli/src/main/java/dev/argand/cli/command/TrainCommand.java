package dev.argand.cli.command;

import dev.argand.cli.common.ExampleOptions;
import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.Outputs;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.cli.report.Report;
import dev.argand.core.ArgandException;
import dev.argand.io.dataset.FileDataset;
import dev.argand.io.dataset.ReadOptions.Align;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.store.SavedModels;
import dev.argand.theory.ModelVerdict;
import dev.argand.train.DivergedException;
import dev.argand.train.Evaluator;
import dev.argand.train.Predistortion;
import dev.argand.train.RealBaseline;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Dataset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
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

  @Option(
      names = "--real-baseline",
      description = "Also trains a real network of the same size, and saves it beside --out.")
  private boolean realBaseline;

  @Mixin private ValidationOptions validation;
  @Mixin private ModelOptions model;
  @Mixin private RunOptions run;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  TrainCommand() {}

  @Override
  public void run() {
    List<Path> models = realBaseline ? List.of(out, beside(out, "real")) : List.of(out);
    Outputs.check(
        Stream.of(
                models.stream(),
                models.stream().map(Checkpoints::fileFor),
                Stream.ofNullable(report))
            .flatMap(files -> files)
            .toList(),
        Stream.of(model.files(), examples.files(), validation.files())
            .flatMap(List::stream)
            .toList());
    Network given = model.network(TrainFlags.given(spec()));
    Optional<Predistortion> chain = examples.chain(given);
    Optional<Model> real = realBaseline ? Optional.of(RealBaseline.of(given)) : Optional.empty();
    FileDataset data = examples.open(given, Align.CHECK, console());
    Network network = examples.noted(given, data);
    Optional<Dataset> held = validation.open(examples, network, console());
    Function<Network, Trainer> trainers =
        start -> {
          Trainer plain = Trainer.of(start, run.settings());
          Trainer chained = chain.map(plain::through).orElse(plain);
          return held.map(chained::validatingOn).orElse(chained);
        };
    ModelVerdict.restriction(network)
        .ifPresent(why ->
            console().note("Note: this model cannot approximate every target: " + why + "."));
    Map<String, Object> results = new LinkedHashMap<>();
    Training training = train(trainers.apply(network), data, models, results::put);
    chain.ifPresent(each -> results.put("gain", each.gain()));
    if (report != null) {
      writeReport(training, data, report, chain.isEmpty());
    }
    if (real.isPresent()) {
      console().note("Training the real baseline.");
      Network baseline = examples.noted(Network.of(real.get(), network.registry()), data);
      train(
          trainers.apply(baseline),
          data,
          List.of(models.getLast()),
          (name, value) -> results.put("real_" + name, value));
      Checkpoints.discard(out);
    }
    console().results(results, json);
  }

  /** Trains the first of the models that are still to be saved. */
  private Training train(
      Trainer trainer, Dataset data, List<Path> models, BiConsumer<String, Object> results) {
    Path file = models.getFirst();
    try (Checkpoints checkpoints = new Checkpoints(file, checkpointSeconds, console())) {
      Training training = (resume ? checkpoints.resume(trainer) : trainer).start(data);
      console().note("Read " + training.description() + ".");
      long start = System.nanoTime();
      if (!resume) {
        models.forEach(each -> Checkpoints.setAside(each, console()));
      }
      checkpoints.begin(training);
      Progress.follow(training, console(), checkpoints);
      summary(training, (double) (System.nanoTime() - start) / 1e9).forEach(results);
      SavedModels.save(training.network(), file);
      if (models.size() == 1) {
        Checkpoints.discard(file);
      } else {
        // Its final state lets --resume pass over this model while a later one is unfinished.
        checkpoints.write(training);
      }
      console().note("Saved " + file + ".");
      return training;
    } catch (DivergedException fault) {
      // A failed run must not replace a model that may be good.
      Path rescue = file;
      while (Files.exists(rescue)) {
        rescue = beside(rescue, "last-good");
      }
      SavedModels.save(fault.lastGood(), rescue);
      throw new ArgandException(
          fault.getMessage() + ". The last good weights are in " + rescue, fault);
    }
  }

  private void writeReport(Training training, FileDataset data, Path file, boolean scored) {
    Predictor predictor = training.network().predictor(run.settings());
    Report page = Report.of("Training of " + out.getFileName(), predictor);
    if (scored) {
      page =
          page.scores(
              "On the training data", Evaluator.of(predictor).evaluate(data), data.preview());
    }
    page.losses(training.history()).write(file);
    console().note("Wrote " + file + ".");
  }

  /** The file's name with a tag before its ending. */
  private static Path beside(Path file, String tag) {
    return file.resolveSibling(
        file.getFileName().toString().replaceFirst("(\\.[^.]*)?$", "." + tag + "$0"));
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
    training
        .bestEpoch()
        .ifPresent(best -> {
          summary.put("best_epoch", best.number());
          summary.put("best_validation_loss", best.validationLoss().orElseThrow());
        });
    summary.put("epochs", training.history().size());
    summary.put("parameters", training.network().parameterCount());
    summary.put("seconds", seconds);
    return summary;
  }
}
