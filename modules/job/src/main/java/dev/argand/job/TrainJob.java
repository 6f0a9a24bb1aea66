package dev.argand.job;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.job.output.Inputs;
import dev.argand.job.output.Outputs;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.report.Report;
import dev.argand.theory.DataLimits;
import dev.argand.theory.ModelVerdict;
import dev.argand.train.DivergedException;
import dev.argand.train.Epoch;
import dev.argand.train.Evaluation;
import dev.argand.train.Predistortion;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Dataset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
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
public final class TrainJob {
  /**
   * What a job gave.
   *
   * @param network the network that was saved
   * @param history the losses of its epochs
   * @param figures the last losses, the counts of epochs and parameters, and the seconds taken;
   *     those of a real baseline start with {@code real_}
   */
  public record Result(Network network, List<Epoch> history, Map<String, Object> figures) {}

  private final Network network;
  private final DataSource data;
  private final Path out;
  private RunSettings run = RunSettings.defaults();
  private Optional<DataSource> validation = Optional.empty();
  private Optional<Predistortion> chain = Optional.empty();
  private Optional<Path> report = Optional.empty();
  private Duration checkpointPeriod = Duration.ofSeconds(10);
  private IfExists policy = IfExists.BACK_UP;
  private JobListener listener = new JobListener() {};
  private List<Path> otherInputs = List.of();
  private boolean resumes;
  private boolean trainsBaseline;

  private TrainJob(Network network, DataSource data, Path out) {
    this.network = network;
    this.data = data;
    this.out = out;
  }

  /** A job that starts from this network's weights, and saves the trained one in a file. */
  public static TrainJob of(Network network, DataSource data, Path out) {
    return new TrainJob(network, data, out);
  }

  /** Chooses the backend, the precision and the threads. */
  public TrainJob runningWith(RunSettings settings) {
    run = settings;
    return this;
  }

  /** Scores these data after each epoch. They are aligned if the training data are. */
  public TrainJob validatingOn(DataSource heldOut) {
    validation = Optional.of(heldOut);
    return this;
  }

  /** Trains the network as a predistorter for an amplifier. */
  public TrainJob through(Predistortion amplifier) {
    chain = Optional.of(amplifier);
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

  /** Also writes an HTML page of the run. */
  public TrainJob reportingTo(Path page) {
    report = Optional.of(page);
    return this;
  }

  /** Also trains a real network of the same size, and saves it with {@code .real} in its name. */
  public TrainJob withRealBaseline() {
    trainsBaseline = true;
    return this;
  }

  /** Chooses what becomes of earlier files under the outputs' names. */
  public TrainJob ifExists(IfExists choice) {
    policy = choice;
    return this;
  }

  /** Names more files that no output may replace, such as the one that the network came from. */
  public TrainJob protecting(List<Path> files) {
    otherInputs = List.copyOf(files);
    return this;
  }

  /** Tells a listener of the job's course, and of each step and epoch. */
  public TrainJob telling(JobListener hearer) {
    listener = hearer;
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
    List<Path> inputs =
        Stream.of(otherInputs, data.files(), validation.map(DataSource::files).orElse(List.of()))
            .flatMap(List::stream)
            .toList();
    Stream<Path> written =
        (trainsBaseline ? Stream.of(model, real) : Stream.of(model))
            .flatMap(each -> Stream.of(each.file(), each.checkpoint(), each.lock()));
    Outputs.check(Stream.concat(written, report.stream()).toList(), inputs);
    try (CheckpointedRun first = new CheckpointedRun(model, checkpointPeriod);
        CheckpointedRun second =
            trainsBaseline ? new CheckpointedRun(real, checkpointPeriod) : null) {
      return Inputs.whileReading(inputs, () -> train(first, Optional.ofNullable(second)));
    }
  }

  private Result train(CheckpointedRun first, Optional<CheckpointedRun> second) {
    Optional<Model> baseline = second.map(_ -> RealBaseline.of(network));
    DataSource.Opened opened = data.open(network, chain);
    Network noted = opened.network();
    Optional<Dataset> heldOut = validation.map(source -> source.open(noted, chain).data());
    ModelVerdict.restriction(noted)
        .ifPresent(
            why -> listener.note("Note: this model cannot approximate every target: " + why + "."));

    QuickProbes probes = new QuickProbes(listener);
    Training training =
        start(first, Trainer.of(noted, run).calling(probes), opened.data(), heldOut);
    if (chain.isEmpty()) {
      training.data().ifPresent(corpus -> probes.start(noted, corpus));
    }
    if (!resumes) {
      first.setEarlierCheckpointAside();
      second.ifPresent(CheckpointedRun::setEarlierCheckpointAside);
    }
    Map<String, Object> figures = finish(first, training);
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
      Epoch last = training.history().getLast();
      figures.put("loss", last.loss());
      last.validationLoss().ifPresent(loss -> figures.put("validation_loss", loss));
      last.metrics().forEach((name, figure) -> figures.put("validation_" + name, figure));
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
    Report page = Report.of("Training of " + out.getFileName(), predictor);
    Optional<Evaluation> learned = training.evaluateTraining();
    if (learned.isPresent()) {
      training.evaluateValidation().ifPresent(held -> page.scores("On the validation data", held));
      page.scores("On the training data", learned.get());
      if (network.targetNames().stream().anyMatch(name -> !network.logits(name).classifies())) {
        page.pictures("The first of the given examples", examples);
      }
    } else {
      // A predistorter's split is not at hand, so its data may include some that were held out.
      new Scorer(predictor, chain, OptionalInt.empty(), OptionalDouble.empty())
          .score(heldOut.orElse(examples))
          .addTo(page, heldOut.isPresent() ? "On the validation data" : "On all the given data");
    }
    limits.ifPresent(page::limits);
    page.losses(training.history())
        .write(file, policy)
        .map(Outputs::kept)
        .ifPresent(listener::warn);
    listener.note("Wrote " + file + ".");
  }
}
