package dev.argand.job;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.job.output.Inputs;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.report.Report;
import dev.argand.signal.Spectrum.Carriers;
import dev.argand.train.Evaluator;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Data;
import dev.argand.train.settings.GivenTargets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Scores a network, as the command {@code eval} does. Like a {@link TrainJob}, it is set up by
 * chained calls that change it, and then run.
 */
public final class EvalJob extends Job<EvalJob> {
  private final List<UnaryOperator<Evaluator>> choices = new ArrayList<>();
  private final Map<String, Network> compared;
  // How the data are scored, in words for the page.
  private final Map<String, String> protocol = new LinkedHashMap<>();
  private Optional<GroupFiles> groups = Optional.empty();
  private String title = "Evaluation";

  private EvalJob(Network network, Map<String, Network> compared, DataSource data) {
    super(network, data);
    this.compared = compared;
  }

  /** A job that scores this network on these data. */
  public static EvalJob of(Network network, DataSource data) {
    return new EvalJob(network, Map.of(), data);
  }

  /**
   * A job that scores several networks alike, in the map's order. Its report compares them on one
   * page, and its result has the figures of each under {@code models}, by these names.
   */
  public static EvalJob comparing(Map<String, Network> networks, DataSource data) {
    if (networks.isEmpty()) {
      throw new ArgandException("a comparison needs at least one model");
    }
    return new EvalJob(networks.values().iterator().next(), ImmutableMap.copyOf(networks), data);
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
    protocol.put("Band of the ACPR", describe(Carriers.band(fraction)));
    return choosing(evaluator -> evaluator.withBandwidth(fraction));
  }

  /** As {@link Evaluator#withCarriers}: also measures the ACLR of the standards. */
  public EvalJob withCarriers(Carriers carriers) {
    protocol.put("Carriers of the ACLR", describe(carriers));
    return choosing(evaluator -> evaluator.withCarriers(carriers));
  }

  /** As {@link Evaluator#withOpenDpd}: also measures the ACLR and EVM of OpenDPD. */
  public EvalJob withOpenDpd(Carriers subChannels) {
    protocol.put("Sub-channels of OpenDPD", describe(subChannels));
    return choosing(evaluator -> evaluator.withOpenDpd(subChannels));
  }

  private static String describe(Carriers carriers) {
    String guard =
        carriers.guardBand() > 0 ? ", with guard bands of " + (float) carriers.guardBand() : "";
    return carriers.count() + " × " + (float) carriers.spacing() + " of the sample rate" + guard;
  }

  private static String describe(Predistortion chain) {
    Network amplifier = chain.amplifier();
    return "a model of %d real parameters%s, at a gain of %s"
        .formatted(
            amplifier.parameterCount(),
            Optional.ofNullable(amplifier.notes().get("target"))
                .map(" fitted to "::concat)
                .orElse(""),
            (float) chain.gain());
  }

  /** As {@link Evaluator#by}: also gives every figure for each distinct value. */
  public EvalJob by(Data values) {
    return choosing(evaluator -> evaluator.by(values));
  }

  /**
   * The same for the numbers or names in {@code FILE} or {@code FILE:NAME}. Beside a pattern of
   * inputs it may be a pattern too.
   */
  public EvalJob by(String values) {
    GroupFiles files = new GroupFiles(Location.parse(values));
    groups = Optional.of(files);
    return choosing(evaluator -> {
      Data read = files.read(data);
      try {
        return evaluator.by(read);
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
    return Inputs.whileReading(
        checkFiles(groups.map(GroupFiles::files).orElse(List.of()), List.of()),
        compared.isEmpty() ? this::scoreOne : this::compare);
  }

  private Map<String, Object> scoreOne() {
    Scorer scorer = scorer(network);
    Scorer.Score score = score(scorer);
    listener.note("Read " + score.description() + ".");
    if (report.isPresent()) {
      Report page = newReport(title, scorer.predictor());
      dataNames().forEach(page::data);
      if (data.isNamedAsTrainingDataOf(network)) {
        page.note(
            "The scored data have the name of the training data, so they may not be held out.");
      }
      score.addTo(page, "On " + data.name().orElse("the given data"));
      write(page::write, report.get());
    }
    return score.figures();
  }

  private Map<String, Object> compare() {
    Report.Comparison page = Report.comparing(title);
    sampleRate().ifPresent(page::sampledAt);
    dataNames().forEach(page::data);
    Map<String, Object> byModel = new LinkedHashMap<>();
    compared.forEach((name, each) -> {
      try {
        Scorer.Score score = score(scorer(each));
        listener.note("Read " + score.description() + ", for " + name + ".");
        report.ifPresent(_ -> score.entry().accept(page, name));
        byModel.put(name, score.figures());
      } catch (ArgandException fault) {
        throw fault.at(name);
      }
    });
    report.ifPresent(file -> write(page::write, file));
    return Map.of("models", byModel);
  }

  private Map<String, String> dataNames() {
    Map<String, String> names = new LinkedHashMap<>();
    data.name().ifPresent(name -> names.put("Scored data", name));
    groups.ifPresent(files -> names.put(Report.GROUPED_BY, files.name()));
    chain.ifPresent(own -> names.put("Amplifier", describe(own)));
    names.putAll(protocol);
    return names;
  }

  private Scorer scorer(Network whole) {
    Predictor predictor = GivenTargets.narrow(whole, data.targetNames()).predictor(run);
    Evaluator evaluator = Evaluator.of(predictor);
    for (UnaryOperator<Evaluator> choice : choices) {
      evaluator = choice.apply(evaluator);
    }
    return new Scorer(predictor, evaluator, chain);
  }

  private Scorer.Score score(Scorer scorer) {
    Predictor predictor = scorer.predictor();
    return scorer.score(predictor.planWhile(() -> data.open(predictor.network(), chain)).data());
  }
}
