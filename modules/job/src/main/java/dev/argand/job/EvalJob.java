package dev.argand.job;

import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.job.output.Inputs;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.report.Report;
import dev.argand.signal.Spectrum.Carriers;
import dev.argand.train.Evaluator;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.settings.GivenTargets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Scores a network, as the command {@code eval} does. Like a {@link TrainJob}, it is set up by
 * chained calls that change it, and then run.
 */
public final class EvalJob extends Job<EvalJob> {
  private final List<UnaryOperator<Evaluator>> choices = new ArrayList<>();
  private List<Path> groupFiles = List.of();
  private String title = "Evaluation";

  private EvalJob(Network network, DataSource data) {
    super(network, data);
  }

  /** A job that scores this network on these data. */
  public static EvalJob of(Network network, DataSource data) {
    return new EvalJob(network, data);
  }

  @Override
  EvalJob self() {
    return this;
  }

  private EvalJob choosing(UnaryOperator<Evaluator> choice) {
    choices.add(choice);
    return this;
  }

  /** As {@link Evaluator#inSegmentsOf}: runs each so many instants of a recording alone. */
  public EvalJob inSegmentsOf(int instants) {
    return choosing(evaluator -> evaluator.inSegmentsOf(instants));
  }

  /** As {@link Evaluator#skipping}: leaves out a start-up transient. */
  public EvalJob skipping(int outputs) {
    return choosing(evaluator -> evaluator.skipping(outputs));
  }

  /** As {@link Evaluator#withBandwidth}: also measures the ACPR. */
  public EvalJob withBandwidth(double fraction) {
    return choosing(evaluator -> evaluator.withBandwidth(fraction));
  }

  /** As {@link Evaluator#withCarriers}: also measures the ACLR of the standards. */
  public EvalJob withCarriers(Carriers carriers) {
    return choosing(evaluator -> evaluator.withCarriers(carriers));
  }

  /** As {@link Evaluator#withOpenDpd}: also measures the ACLR and EVM of OpenDPD. */
  public EvalJob withOpenDpd(Carriers subChannels) {
    return choosing(evaluator -> evaluator.withOpenDpd(subChannels));
  }

  /** As {@link Evaluator#by}: also gives every figure for each distinct value. */
  public EvalJob by(Data values) {
    return choosing(evaluator -> evaluator.by(values));
  }

  /** The same for the numbers or names in {@code FILE} or {@code FILE:NAME}. */
  public EvalJob by(String values) {
    Location location = Location.parse(values);
    groupFiles = List.of(location.file());
    return choosing(evaluator -> {
      Contents contents = DataFiles.read(location);
      try {
        return evaluator.by(new Data(contents.values().read(), contents.classes()));
      } catch (ArgandException fault) {
        throw fault.at(values);
      }
    });
  }

  /** As {@link #reportingTo(Path)}, with a title. */
  public EvalJob reportingTo(Path page, String pageTitle) {
    title = pageTitle;
    return reportingTo(page);
  }

  /**
   * Runs the job, and gives the figures of an {@link dev.argand.train.Evaluation} or a {@link
   * dev.argand.train.Linearization} by name. Of several outputs, those are scored whose targets the
   * data have.
   */
  public Map<String, Object> run() {
    return Inputs.whileReading(checkFiles(groupFiles, List.of()), this::score);
  }

  private Map<String, Object> score() {
    Network scored = GivenTargets.narrow(network, data.targetNames());
    Dataset examples = data.open(scored, chain).data();
    Predictor predictor = scored.predictor(run);
    Evaluator evaluator = Evaluator.of(predictor);
    for (UnaryOperator<Evaluator> choice : choices) {
      evaluator = choice.apply(evaluator);
    }
    Scorer.Score score = new Scorer(predictor, evaluator, chain).score(examples);
    listener.note("Read " + score.description() + ".");
    if (report.isPresent()) {
      Report page = Report.of(title, predictor);
      score.addTo(page, "On the given data");
      write(page, report.get());
    }
    return score.figures();
  }
}
