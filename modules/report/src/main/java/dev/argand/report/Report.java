package dev.argand.report;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.report.draw.Chart;
import dev.argand.report.draw.Page;
import dev.argand.theory.DataLimits;
import dev.argand.train.Epoch;
import dev.argand.train.Evaluation;
import dev.argand.train.Linearization;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.BlockReader;
import dev.argand.train.data.internal.Corpus;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/**
 * An HTML page about a network: its scores, the pictures that suit its task, its data and settings,
 * and its architecture. It needs no other file and has no script. Each call adds to the page.
 */
public final class Report {
  /** The role, for {@link #data}, of the values by which an evaluation was grouped. */
  public static final String GROUPED_BY = "Grouped by";

  /** The role, for {@link #data}, of the data that were scored after each epoch. */
  public static final String VALIDATION_DATA = "Validation data";

  static final String PLAIN = "without predistortion";

  private final Page page;
  private final Predictor predictor;
  private final Network network;
  private final Map<String, String> data = new LinkedHashMap<>();
  private OptionalDouble rate = OptionalDouble.empty();

  private Report(String title, Predictor predictor) {
    this.page = new Page(title);
    this.predictor = predictor;
    this.network = predictor.network();
    page.paragraph(Provenance.summary(network));
  }

  /** An empty report. */
  public static Report of(String title, Predictor predictor) {
    return new Report(title, predictor);
  }

  /** States the input's sample rate, so that later pictures are in Hz and seconds. */
  public Report sampledAt(double hertz) {
    rate = Units.rate(hertz);
    return this;
  }

  /** Names data by their role, such as "Test data". A trained network knows its training files. */
  public Report data(String role, String name) {
    data.put(role, name);
    return this;
  }

  /** Adds a remark. */
  public Report note(String text) {
    page.paragraph(text);
    return this;
  }

  /** Adds an evaluation, with pictures of the first of the examples that it was made on. */
  public Report scores(String heading, Evaluation evaluation, Dataset data) {
    scores(heading, evaluation);
    compare(data);
    return this;
  }

  /**
   * Adds an evaluation: its figures, their curves by group, and a classifier's confusion matrix.
   */
  public Report scores(String heading, Evaluation evaluation) {
    page.heading(heading);
    page.paragraph("Read " + evaluation.description() + ".");
    Scores scores = Scores.of(evaluation).withParameters(evaluation.parameters());
    page.figures(Figure.labelled(scores.figures()));
    Groups.addTo(page, Map.of("", scores), groupName());
    evaluation.confusions().forEach(matrix -> Classes.addTo(page, matrix));
    return this;
  }

  /** Adds the figures that an epoch had on the validation data, if there were any. */
  public Report validation(String heading, Epoch epoch) {
    epoch
        .validationLoss()
        .ifPresent(loss -> {
          Map<String, Double> figures = new LinkedHashMap<>(epoch.metrics());
          figures.put(Figure.LOSS, loss);
          page.heading(heading);
          page.figures(Figure.labelled(figures));
        });
    return this;
  }

  private String groupName() {
    return data.getOrDefault(GROUPED_BY, "group");
  }

  /** Adds pictures of a regression's predictions for the first of these examples. */
  public Report pictures(String heading, Dataset data) {
    page.heading(heading);
    compare(data);
    return this;
  }

  /** Adds what this report's network, as a predistorter, does to an amplifier. */
  public Report linearization(
      String heading, Linearization effect, Predistortion chain, Dataset signals) {
    page.heading(heading);
    page.paragraph("Read " + effect.description() + ".");
    Scores with = Scores.of(effect, Linearization::predistorted);
    Scores without = Scores.of(effect, Linearization::plain);
    Map<String, String> figures = new LinkedHashMap<>();
    Map<String, String> before = Figure.labelled(without.figures());
    Figure.labelled(Maps.filterKeys(with.figures(), name -> new Figure(name).isHeadline()))
        .forEach((label, value) -> {
          figures.put(label, value);
          figures.put(label + " " + PLAIN, before.getOrDefault(label, Figure.NONE));
        });
    figures.putAll(
        Figure.labelled(
            ImmutableMap.of(
                "gain", chain.gain(), Figure.PARAMETERS, (double) network.parameterCount())));
    page.figures(figures);
    Map<String, Scores> both = ImmutableMap.of("predistorted", with, PLAIN, without);
    Scores.addTable(page, "Amplifier model", both);
    Groups.addTo(page, both, groupName());

    withPredistorter(Optional.empty(), rate, "predistorted", predictor, chain, signals)
        .addLinearization(page);
    return this;
  }

  /**
   * The pictures so far, or else those of the amplifier alone, with its output behind a
   * predistorter.
   */
  private static Pictures withPredistorter(
      Optional<Pictures> earlier,
      OptionalDouble rate,
      String name,
      Predictor predistorter,
      Predistortion chain,
      Dataset signals) {
    Network network = predistorter.network();
    Tensor inputs = preview(network, signals, Examples::targets).input();
    Tensor signal = network.inputBundle().leadOf(inputs);
    Predictor frozen = chain.amplifier().predictor(predistorter.settings()).packed();
    UnaryOperator<Tensor> amplifier =
        drive ->
            frozen.predict(
                chain.amplifier().inputBundle().drivenBy(drive, network.inputBundle(), inputs));
    Tensor wanted =
        Tensor.generateComplex(signal.shape(), at -> signal.get(at).times(chain.gain()));
    return earlier
        .orElseGet(() -> Pictures.ofAmplifier(rate, signal, wanted, amplifier.apply(signal)))
        .with(name, amplifier.apply(predistorter.packed().predict(inputs)));
  }

  /** Pictures for each output whose targets are values. */
  private void compare(Dataset data) {
    List<String> targets = network.targetNames();
    for (String name : targets) {
      if (!network.logits(name).classifies()) {
        Network alone = network.withOutputs(name);
        if (!alone.equals(network)) {
          page.paragraph("The output " + name + ":");
        }
        Block shown =
            preview(
                alone,
                data,
                examples ->
                    Maps.filterKeys(
                        NamedArrays.match("target", targets, examples.targets()), name::equals));
        compare(shown, alone.equals(network) ? predictor : alone.predictor(predictor.settings()));
      }
    }
  }

  private void compare(Block shown, Predictor output) {
    Tensor prediction = output.packed().predict(shown.input());
    Tensor target = shown.target();
    if (shown.recording()) {
      // A stride or a crop makes the outputs for a part of a recording more or fewer than its
      // share.
      int length = Math.min(prediction.shape().get(2), target.shape().get(2));
      prediction = prediction.slice(2, 0, length);
      target = target.slice(2, 0, length);
    }
    boolean isPeriodic = network.model().input().periodic().contains(true);
    Pictures.fit(
        page, rate, isPeriodic, network.inputBundle().leadOf(shown.input()), target, prediction);
  }

  private static Block preview(
      Network network, Dataset data, Function<Examples, Map<String, Data>> target) {
    BlockReader reader = new BlockReader(network, network.logits().target());
    return Corpus.read(
            network,
            data,
            examples ->
                reader.read(
                    new Examples(examples.inputs(), target.apply(examples), examples.extent())),
            Corpus.Use.SCORING)
        .preview();
  }

  /**
   * Adds the model's floors on some data, and their memory against its window, if it was probed.
   */
  public Report limits(DataLimits found) {
    if (found.probeDb().isPresent()) {
      page.heading("The model against the data");
      found.sentences().forEach(page::paragraph);
      for (int axis = 0; axis < found.memory().size(); axis++) {
        Chart chart = new Chart("offset", "dB of the target");
        addStems(chart, "the model's window", found.memory().get(axis), true);
        addStems(chart, "not read", found.memory().get(axis), false);
        page.picture(found.caption(axis), chart.draw());
      }
    }
    return this;
  }

  /** A line along the bottom that rises to the share of each offset that is, or is not, read. */
  private static void addStems(
      Chart chart, String name, DataLimits.Profile profile, boolean isRead) {
    double bottom = -70;
    DoubleStream.Builder offsets = DoubleStream.builder();
    DoubleStream.Builder heights = DoubleStream.builder();
    for (int at = 0; at < profile.sharesDb().size(); at++) {
      if (profile.isRead().get(at) == isRead) {
        double offset = profile.first() + at;
        offsets.add(offset).add(offset).add(offset);
        heights.add(bottom).add(Math.max(bottom, profile.sharesDb().get(at))).add(bottom);
      }
    }
    chart.line(name, offsets.build().toArray(), heights.build().toArray());
  }

  /** Adds the curves of the loss and of the validation metrics. */
  public Report losses(List<Epoch> history) {
    History.addTo(page, history);
    return this;
  }

  /** Writes the page, and gives the name under which an earlier file is kept. */
  public Optional<Path> write(Path file) {
    return write(file, IfExists.BACK_UP);
  }

  /** As {@link #write(Path)}, with the choice of what becomes of an earlier file. */
  public Optional<Path> write(Path file, IfExists policy) {
    return whole().write(file, policy);
  }

  /** The page so far, ended with the data and settings, the architecture and the verdict on it. */
  public String html() {
    return whole().toString();
  }

  private Page whole() {
    Page whole = page.copy();
    whole.heading("Data and settings");
    whole.table(List.of(), Provenance.rows(List.of(network), data, rate));
    Architecture.addTo(whole, network);
    return whole;
  }

  /** An empty page that sets several networks side by side. */
  public static Comparison comparing(String title) {
    return new Comparison(title);
  }

  /** The scores of several networks on the same data, as one page. Each call adds to it. */
  public static final class Comparison {
    private final String title;
    private final Map<String, Network> networks = new LinkedHashMap<>();
    private final Map<String, Scores> scores = new LinkedHashMap<>();
    private final Map<String, String> data = new LinkedHashMap<>();
    private Optional<Scores> plain = Optional.empty();
    private Optional<Pictures> spectra = Optional.empty();
    private OptionalDouble rate = OptionalDouble.empty();

    private Comparison(String title) {
      this.title = title;
    }

    /** As {@link Report#sampledAt}. */
    public Comparison sampledAt(double hertz) {
      rate = Units.rate(hertz);
      return this;
    }

    /** As {@link Report#data}. */
    public Comparison data(String role, String name) {
      data.put(role, name);
      return this;
    }

    /** Adds a network under a name of its own. */
    public Comparison add(String name, Network network, Evaluation evaluation) {
      return add(name, network, Scores.of(evaluation));
    }

    /** Adds a predistorter, with its spectrum. The page also shows the amplifier without any. */
    public Comparison add(
        String name,
        Predictor predistorter,
        Linearization effect,
        Predistortion chain,
        Dataset signals) {
      spectra = Optional.of(withPredistorter(spectra, rate, name, predistorter, chain, signals));
      plain = Optional.of(Scores.of(effect, Linearization::plain));
      return add(name, predistorter.network(), Scores.of(effect, Linearization::predistorted));
    }

    private Comparison add(String name, Network network, Scores own) {
      if (networks.putIfAbsent(name, network) != null) {
        throw new ArgandException("two of the compared models have the name '" + name + "'");
      }
      scores.put(name, own.withParameters(network.parameterCount()));
      return this;
    }

    /** Writes the page, and gives the name under which an earlier file is kept. */
    public Optional<Path> write(Path file) {
      return write(file, IfExists.BACK_UP);
    }

    /** As {@link #write(Path)}, with the choice of what becomes of an earlier file. */
    public Optional<Path> write(Path file, IfExists policy) {
      return whole().write(file, policy);
    }

    /** The page. */
    public String html() {
      return whole().toString();
    }

    private Page whole() {
      if (networks.isEmpty()) {
        throw new ArgandException("a comparison needs at least one model");
      }
      Page page = new Page(title);
      data.forEach((role, name) -> page.paragraph(role + ": " + name + "."));
      page.heading("Figures");
      page.paragraph("Read " + scores.values().iterator().next().description() + ".");
      Map<String, Scores> rows = new LinkedHashMap<>(scores);
      plain.ifPresent(own -> rows.putIfAbsent(PLAIN, own));
      Scores.addTable(page, "Model", rows);
      spectra.ifPresent(own -> own.addSpectra(page));
      Groups.addTo(page, rows, data.getOrDefault(GROUPED_BY, "group"));
      Classes.addComparison(page, scores);
      page.heading("Data and settings");
      page.table(
          Lists.asList("", networks.keySet().toArray(String[]::new)),
          Provenance.rows(List.copyOf(networks.values()), Map.of(), rate));
      networks.forEach((name, network) -> {
        page.heading("Layers of " + name);
        Architecture.addLayers(page, network);
      });
      return page;
    }
  }
}
