package dev.argand.job;

import dev.argand.core.IfExists;
import dev.argand.job.output.Inputs;
import dev.argand.job.output.Outputs;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.report.Report;
import dev.argand.train.Evaluation;
import dev.argand.train.Linearization;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Dataset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Scores a network, as the command {@code eval} does. Like a {@link TrainJob}, it is set up by
 * chained calls that change it, and then run.
 */
public final class EvalJob {
  private final Network network;
  private final DataSource data;
  private RunSettings run = RunSettings.defaults();
  private Optional<Predistortion> chain = Optional.empty();
  private OptionalInt segment = OptionalInt.empty();
  private OptionalDouble bandwidth = OptionalDouble.empty();
  private Optional<Path> report = Optional.empty();
  private String title = "Evaluation";
  private IfExists policy = IfExists.BACK_UP;
  private JobListener listener = new JobListener() {};
  private List<Path> otherInputs = List.of();

  private EvalJob(Network network, DataSource data) {
    this.network = network;
    this.data = data;
  }

  /** A job that scores this network on these data. */
  public static EvalJob of(Network network, DataSource data) {
    return new EvalJob(network, data);
  }

  /** Chooses the backend, the precision and the threads. */
  public EvalJob runningWith(RunSettings settings) {
    run = settings;
    return this;
  }

  /** Scores the network as a predistorter, by what comes out of an amplifier behind it. */
  public EvalJob through(Predistortion amplifier) {
    chain = Optional.of(amplifier);
    return this;
  }

  /** Runs each so many instants of a recording alone. */
  public EvalJob inSegmentsOf(int instants) {
    segment = OptionalInt.of(instants);
    return this;
  }

  /** Also measures the ACPR of a channel this fraction of the sample rate wide. */
  public EvalJob withBandwidth(double fraction) {
    bandwidth = OptionalDouble.of(fraction);
    return this;
  }

  /** Also writes an HTML page of the scores, with pictures. */
  public EvalJob reportingTo(Path page) {
    return reportingTo(page, title);
  }

  /** As {@link #reportingTo(Path)}, with a title. */
  public EvalJob reportingTo(Path page, String pageTitle) {
    report = Optional.of(page);
    title = pageTitle;
    return this;
  }

  /** Chooses what becomes of an earlier file under the report's name. */
  public EvalJob ifExists(IfExists choice) {
    policy = choice;
    return this;
  }

  /** Names more files that the report may not replace, such as the one the network came from. */
  public EvalJob protecting(List<Path> files) {
    otherInputs = List.copyOf(files);
    return this;
  }

  /** Tells a listener of the job's course. */
  public EvalJob telling(JobListener hearer) {
    listener = hearer;
    return this;
  }

  /**
   * Runs the job, and gives the figures of an {@link Evaluation} or a {@link Linearization} by
   * name.
   */
  public Map<String, Object> run() {
    List<Path> inputs = Stream.concat(otherInputs.stream(), data.files().stream()).toList();
    Outputs.check(report.stream().toList(), inputs);
    return Inputs.whileReading(inputs, this::score);
  }

  private Map<String, Object> score() {
    Dataset examples = data.open(network, chain).data();
    Predictor predictor = network.predictor(run);
    Scorer.Score score = new Scorer(predictor, chain, segment, bandwidth).score(examples);
    listener.note("Read " + score.description() + ".");
    if (report.isPresent()) {
      Report page = Report.of(title, predictor);
      score.addTo(page, "On the given data");
      page.write(report.get(), policy).map(Outputs::kept).ifPresent(listener::warn);
      listener.note("Wrote " + report.get() + ".");
    }
    return score.figures();
  }
}
