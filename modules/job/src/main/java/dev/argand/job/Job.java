package dev.argand.job;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.job.output.Outputs;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.report.Report;
import dev.argand.train.Predistortion;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * What training and scoring are both set up with.
 *
 * @param <J> the kind of job, which each call gives back
 */
abstract sealed class Job<J extends Job<J>> permits EvalJob, TrainJob {
  final Network network;
  final DataSource data;
  RunSettings run = RunSettings.defaults();
  Optional<Predistortion> chain = Optional.empty();
  Optional<Path> report = Optional.empty();
  IfExists policy = IfExists.BACK_UP;
  JobListener listener = new JobListener() {};
  private OptionalDouble rate = OptionalDouble.empty();
  private List<Path> otherInputs = List.of();

  Job(Network network, DataSource data) {
    this.network = network;
    this.data = data;
  }

  abstract J self();

  /** Chooses the backend, the precision and the threads. */
  public J runningWith(RunSettings settings) {
    run = settings;
    return self();
  }

  /** Takes the network as a predistorter, and judges it by what comes out of this amplifier. */
  public J through(Predistortion amplifier) {
    chain = Optional.of(amplifier);
    return self();
  }

  /** Also writes an HTML page of the results, with pictures. */
  public J reportingTo(Path page) {
    report = Optional.of(page);
    return self();
  }

  /** States the input's sample rate in Hz for the report, where its file does not. */
  public J sampledAt(double hertz) {
    if (!(hertz > 0 && Double.isFinite(hertz))) {
      throw new ArgandException("the sample rate must be more than 0");
    }
    rate = OptionalDouble.of(hertz);
    return self();
  }

  /** Chooses what becomes of earlier files under the outputs' names. */
  public J ifExists(IfExists choice) {
    policy = choice;
    return self();
  }

  /** Names more files that no output may replace, such as the one that the network came from. */
  public J protecting(List<Path> files) {
    otherInputs = List.copyOf(files);
    return self();
  }

  /** Tells a listener of the job's course, and of each step and epoch of training. */
  public J telling(JobListener hearer) {
    listener = hearer;
    return self();
  }

  /** Checks the report and these outputs against all that is read, and gives those files. */
  final List<Path> checkFiles(List<Path> moreInputs, List<Path> outputs) {
    List<Path> inputs =
        Stream.of(otherInputs, data.files(), moreInputs).flatMap(List::stream).toList();
    Outputs.check(Stream.concat(outputs.stream(), report.stream()).toList(), inputs);
    return inputs;
  }

  /** An empty report, which knows the sample rate if anyone does. */
  final Report newReport(String title, Predictor predictor) {
    Report page = Report.of(title, predictor);
    sampleRate().ifPresent(page::sampledAt);
    return page;
  }

  final OptionalDouble sampleRate() {
    return rate.isPresent()
        ? rate
        : data.sampleRate().stream().filter(hertz -> hertz > 0).findFirst();
  }

  final void write(BiFunction<Path, IfExists, Optional<Path>> page, Path file) {
    page.apply(file, policy).map(Outputs::kept).ifPresent(listener::warn);
    listener.note("Wrote " + file + ".");
  }
}
