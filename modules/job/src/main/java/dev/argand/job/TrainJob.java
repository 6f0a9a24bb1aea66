package dev.argand.job;

import dev.argand.core.ArgandException;
import dev.argand.io.DataFiles;
import dev.argand.job.output.Inputs;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.report.Report;
import dev.argand.theory.DataLimits;
import dev.argand.theory.ModelVerdict;
import dev.argand.train.DivergedException;
import dev.argand.train.Epoch;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Dataset;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Trains a network and saves it, as the command {@code train} does. Like a {@link ProcessBuilder},
 * a job is set up by chained calls that change it, and then run.
 *
 * <p>No work and no file is lost. Outputs are checked first, and an earlier file is kept as {@code
 * NAME.~N~}. The state of the run is kept in {@code NAME.checkpoint} until the job is done: now and
 * then, on Ctrl-C and when the thread is interrupted. One job at a time may train into a file.
 *
 * {@snippet :
 * Network trained =
 *     TrainJob.of(network, DataSource.files("x.npy", "y.npy"), Path.of("m.safetensors"))
 *         .resuming()
 *         .reportingTo(Path.of("m.html"))
 *         .run()
 *         .network();
 * }
 */
public final class TrainJob extends Job<TrainJob> {
  /**
   * What a job gave.
   *
   * @param network the network that was saved
   * @param history the losses of its epochs
   * @param figures the last losses, the counts of epochs and parameters, and the seconds taken;
   *     those of a real baseline start with {@code real_}
   */
  public record Result(Network network, List<Epoch> history, Map<String, Object> figures) {}

  private final Path out;
  private Optional<DataSource> validation = Optional.empty();
  private Optional<Path> log = Optional.empty();
  private Duration checkpointPeriod = Duration.ofSeconds(10);
  private boolean resumes;
  private boolean trainsBaseline;

  private TrainJob(Network network, DataSource data, Path out) {
    super(network, data);
    this.out = out;
  }

  /** A job that starts from this network's weights, and saves the trained one in a file. */
  public static TrainJob of(Network network, DataSource data, Path out) {
    return new TrainJob(network, data, out);
  }

  @Override
  TrainJob self() {
    return this;
  }

  /** Scores these data after each epoch. They are aligned if the training data are. */
  public TrainJob validatingOn(DataSource heldOut) {
    validation = Optional.of(heldOut);
    return this;
  }

  /** Goes on from the checkpoint of an interrupted run of the same job, if there is one. */
  public TrainJob resuming() {
    resumes = true;
    return this;
  }

  /** Sets the time between checkpoints, 10 seconds unless set. Slow writes lengthen it. */
  public TrainJob checkpointingEvery(Duration period) {
    if (!period.isPositive()) {
      throw new ArgandException("the time between checkpoints must be more than 0");
    }
    checkpointPeriod = period;
    return this;
  }

  /**
   * Also keeps a table, such as a CSV file, with the losses and validation metrics of each epoch.
   * It is brought up to date about once a second.
   */
  public TrainJob loggingTo(Path table) {
    DataFiles.requireWritableFormat(table);
    log = Optional.of(table);
    return this;
  }

  /** Also trains a real network of the same size, and saves it with {@code .real} in its name. */
  public TrainJob withRealBaseline() {
    trainsBaseline = true;
    return this;
  }

  /**
   * Runs the job to its end.
   *
   * @throws ArgandException for a fault in the model, the data or the files. If training diverged,
   *     the cause is a {@link DivergedException}, and the message says where the last good weights
   *     are
   * @throws java.util.concurrent.CancellationException if it was interrupted, once the checkpoint
   *     is written
   */
  public Result run() {
    LocalOutput model = new LocalOutput(out, policy, listener);
    LocalOutput real = model.tagged("real");
    Stream<Path> written =
        (trainsBaseline ? Stream.of(model, real) : Stream.of(model))
            .flatMap(each -> Stream.of(each.file(), each.checkpoint(), each.lock()));
    List<Path> inputs =
        checkFiles(
            validation.map(DataSource::files).orElse(List.of()),
            Stream.concat(written, log.stream()).toList());
    try (CheckpointedRun first = new CheckpointedRun(model, checkpointPeriod);
        CheckpointedRun second =
            trainsBaseline ? new CheckpointedRun(real, checkpointPeriod) : null) {
      return Inputs.whileReading(inputs, () -> train(first, Optional.ofNullable(second)));
    }
  }

  private Result train(CheckpointedRun first, Optional<CheckpointedRun> second) {
    Optional<Model> baseline = second.map(_ -> RealBaseline.of(network));
    Trainer plain = Trainer.of(network, run);
    DataSource.Opened opened = plain.planWhile(() -> data.open(network, chain));
    Network noted = opened.network();
    Optional<Dataset> heldOut = validation.map(source -> source.open(noted, chain).data());
    ModelVerdict.restriction(noted)
        .ifPresent(
            why -> listener.note("Note: this model cannot approximate every target: " + why + "."));

    QuickProbes probes = new QuickProbes(listener);
    Optional<EpochLog> epochs = log.map(file -> new EpochLog(file, policy, listener));
    Trainer trainer = plain.on(noted).calling(probes);
    Training training =
        start(first, epochs.map(trainer::calling).orElse(trainer), opened.data(), heldOut);
    if (chain.isEmpty()) {
      training.data().ifPresent(corpus -> probes.start(noted, corpus));
    }
    if (!resumes) {
      first.setEarlierCheckpointAside();
      second.ifPresent(CheckpointedRun::setEarlierCheckpointAside);
    }
    Map<String, Object> figures;
    try {
      figures = finish(first, training);
    } finally {
      // The last epochs matter most where a run diverged.
      epochs.ifPresent(table -> table.write(training.history()));
    }
    Optional<DataLimits> limits = probes.finish();
    chain.ifPresent(each -> figures.put("gain", each.gain()));
    if (report.isPresent() || second.isPresent()) {
      // With its final state kept, a job that is resumed does not train this model again.
      first.keepState(training);
    }
    report.ifPresent(page -> writeReport(page, training, opened.data(), heldOut, limits));

    if (second.isPresent()) {
      listener.note("Training the real baseline.");
      Network real =
          Network.of(baseline.orElseThrow(), noted.registry())
              .withNotes(noted.notes())
              .withAligned(noted.isAligned());
      finish(second.get(), start(second.get(), Trainer.of(real, run), opened.data(), heldOut))
          .forEach((name, figure) -> figures.put("real_" + name, figure));
      second.get().discardState();
    }
    first.discardState();
    return new Result(
        training.network(), List.copyOf(training.history()), Collections.unmodifiableMap(figures));
  }

  private Training start(
      CheckpointedRun files, Trainer plain, Dataset examples, Optional<Dataset> heldOut) {
    Trainer trainer = plain.calling(listener);
    trainer = chain.map(trainer::through).orElse(trainer);
    trainer = heldOut.map(trainer::validatingOn).orElse(trainer);
    Training training = (resumes ? files.resuming(trainer) : trainer).start(examples);
    listener.note("Read " + training.description() + ".");
    return training;
  }

  /** Trains and saves one network, and gives its figures. */
  private static Map<String, Object> finish(CheckpointedRun files, Training training) {
    long start = System.nanoTime();
    files.finish(training);
    Map<String, Object> figures = new LinkedHashMap<>();
    if (!training.history().isEmpty()) {
      figures.putAll(EpochLog.figures(training.history().getLast()));
    }
    training
        .bestEpoch()
        .ifPresent(best -> {
          figures.put("best_epoch", best.number());
          figures.put("best_validation_loss", best.validationLoss().orElseThrow());
          best.metrics().forEach((name, figure) -> figures.put("best_validation_" + name, figure));
        });
    figures.put("epochs", training.history().size());
    figures.put("parameters", training.network().parameterCount());
    figures.put("seconds", (double) (System.nanoTime() - start) / 1e9);
    return figures;
  }

  private void writeReport(
      Path file,
      Training training,
      Dataset examples,
      Optional<Dataset> heldOut,
      Optional<DataLimits> limits) {
    Predictor predictor = training.network().predictor(run);
    Report page = newReport("Training of " + out.getFileName(), predictor);
    validation.ifPresent(source ->
        page.data(
            Report.VALIDATION_DATA, source.name().orElse("given apart from the training data")));
    Optional<Epoch> last = training.history().reversed().stream().findFirst();
    boolean validates = heldOut.isPresent() || Settings.of(network).get(Keys.VALIDATION) > 0;
    if (!validates) {
      page.data(Report.VALIDATION_DATA, "none")
          .note("No data were held out, so these figures may be better than those on new data.");
    }
    Optional<Evaluation> learned = training.evaluateTraining();
    if (learned.isPresent()) {
      training.evaluateValidation().ifPresent(held -> page.scores("On the validation data", held));
      page.scores("On the training data", learned.get());
      if (network.targetNames().stream().anyMatch(name -> !network.logits(name).classifies())) {
        page.pictures(
            heldOut.isPresent()
                ? "The first validation examples"
                : "The first of the given examples",
            heldOut.orElse(examples));
      }
    } else {
      // A predistorter's split is not at hand, so its data may include some that were held out.
      last.filter(_ -> heldOut.isEmpty())
          .ifPresent(
              epoch -> page.validation("On the validation data, after the last epoch", epoch));
      new Scorer(predictor, Evaluator.of(predictor), chain)
          .score(heldOut.orElse(examples))
          .addTo(page, heldOut.isPresent() ? "On the validation data" : "On all the given data");
    }
    limits.ifPresent(page::limits);
    write(page.losses(training.history())::write, file);
  }
}
