package dev.argand.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.argand.core.IfExists;
import dev.argand.core.Tensor;
import dev.argand.core.internal.AtomicFile;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.Summary;
import dev.argand.nn.TracedLayer;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.report.draw.Chart;
import dev.argand.report.draw.HeatMap;
import dev.argand.report.draw.Page;
import dev.argand.theory.DataLimits;
import dev.argand.theory.ModelVerdict;
import dev.argand.train.Epoch;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluation.Confusion;
import dev.argand.train.Linearization;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.BlockReader;
import dev.argand.train.data.internal.Corpus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * An HTML page about a network: its scores, the pictures that suit its task, and its architecture.
 * It needs no other file and has no script. Each call adds to the page.
 */
public final class Report {
  private static final int MOST_LAYERS = 200;
  private static final int MOST_POINTS = 1000;
  private static final int MOST_CLASSES = 200;
  private static final int MOST_MISTAKES = 20;

  private final Page page;
  private final Predictor predictor;
  private final Network network;

  private Report(String title, Predictor predictor) {
    this.page = new Page(title);
    this.predictor = predictor;
    this.network = predictor.network();
  }

  /** An empty report. */
  public static Report of(String title, Predictor predictor) {
    return new Report(title, predictor);
  }

  /** Adds an evaluation, with pictures of the first of the examples that it was made on. */
  public Report scores(String heading, Evaluation evaluation, Dataset data) {
    scores(heading, evaluation);
    compare(data);
    return this;
  }

  /** Adds an evaluation: its figures and, for a classifier, what was taken for what. */
  public Report scores(String heading, Evaluation evaluation) {
    page.heading(heading);
    page.paragraph("Read " + evaluation.description() + ".");
    Map<String, String> figures = new LinkedHashMap<>();
    evaluation
        .metrics()
        .forEach((name, value) -> {
          switch (name) {
            case "nmse_db" -> figures.put("NMSE", decibels(value));
            case "relative_l2" -> figures.put("Relative L2 error", digits(value));
            case "acpr_db" -> figures.put("ACPR", decibels(value));
            case "accuracy" ->
                figures.put("Accuracy", String.format(Locale.ROOT, "%.1f%%", 100 * value));
            case "evm_db", "target_acpr_db" -> {}
            default -> figures.put(name, name.endsWith("_db") ? decibels(value) : digits(value));
          }
        });
    figures.put("Loss", digits(evaluation.loss()));
    figures.put("Real parameters", String.valueOf(evaluation.parameters()));
    page.figures(figures);
    evaluation.confusion().ifPresent(this::confusion);
    return this;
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
    Map<String, String> figures = new LinkedHashMap<>();
    addQuality(figures, " without predistortion", effect.plain());
    addQuality(figures, "", effect.predistorted());
    figures.put("Gain", digits(chain.gain()));
    figures.put("Real parameters", String.valueOf(network.parameterCount()));
    page.figures(figures);

    Tensor inputs = preview(network, signals, Examples::targets).input();
    Tensor signal = network.inputBundle().leadOf(inputs);
    Predictor frozen = chain.amplifier().predictor(predictor.settings()).packed();
    UnaryOperator<Tensor> amplifier =
        drive ->
            frozen.predict(
                chain.amplifier().inputBundle().drivenBy(drive, network.inputBundle(), inputs));
    Tensor wanted =
        Tensor.generateComplex(signal.shape(), at -> signal.get(at).times(chain.gain()));
    Comparison.linearization(
        page,
        signal,
        wanted,
        amplifier.apply(signal),
        amplifier.apply(predictor.packed().predict(inputs)));
    return this;
  }

  private static void addQuality(
      Map<String, String> figures, String suffix, Linearization.Quality quality) {
    figures.put("EVM" + suffix, decibels(quality.evmDb()));
    quality.acprDb().ifPresent(ratio -> figures.put("ACPR" + suffix, decibels(ratio)));
  }

  private static String digits(double value) {
    return String.format(Locale.ROOT, "%.5g", value);
  }

  private static String decibels(double value) {
    return String.format(Locale.ROOT, "%.2f dB", value);
  }

  private void confusion(Confusion matrix) {
    if (matrix.classes().size() <= MOST_CLASSES) {
      long[][] counts = matrix.counts().stream().map(Longs::toArray).toArray(long[][]::new);
      page.picture("Confusion matrix", HeatMap.confusion(counts, matrix.classes()));
      return;
    }
    List<String> names = matrix.classes();
    List<List<String>> mistakes =
        matrix.cells().stream()
            .filter(cell -> cell.truth() != cell.decided())
            .sorted(Comparator.comparingLong(Confusion.Cell::count).reversed())
            .limit(MOST_MISTAKES)
            .map(cell ->
                List.of(names.get(cell.truth()), names.get(cell.decided()), "" + cell.count()))
            .toList();
    if (!mistakes.isEmpty()) {
      page.paragraph("The commonest mistakes among " + names.size() + " classes:");
      page.table(List.of("True class", "Predicted class", "Count"), mistakes);
    }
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
    Comparison.fit(page, network.inputBundle().leadOf(shown.input()), target, prediction);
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

  /** Adds the loss curves. */
  public Report losses(List<Epoch> history) {
    if (history.isEmpty()) {
      return this;
    }
    int step = Math.max(1, history.size() / MOST_POINTS);
    List<Epoch> shown =
        IntStream.range(0, history.size())
            .filter(at -> at % step == 0)
            .mapToObj(history::get)
            .toList();
    boolean positive = history.stream().allMatch(epoch -> epoch.loss() > 0);
    Chart chart = new Chart("epoch", positive ? "log₁₀ loss" : "loss");
    Map<String, ToDoubleFunction<Epoch>> curves =
        ImmutableMap.of(
            "training",
            Epoch::loss,
            "validation",
            epoch -> epoch.validationLoss().orElse(Double.NaN));
    double[] numbers = shown.stream().mapToDouble(Epoch::number).toArray();
    curves.forEach((name, curve) -> {
      double[] losses =
          shown.stream()
              .mapToDouble(curve)
              .map(loss -> positive ? Math.log10(loss) : loss)
              .toArray();
      if (Arrays.stream(losses).anyMatch(Double::isFinite)) {
        chart.line(name, numbers, losses);
      }
    });
    page.heading("Training");
    page.picture("Loss", chart.draw());
    return this;
  }

  /** Writes the page, and gives the name under which an earlier file is kept. */
  public Optional<Path> write(Path file) {
    return write(file, IfExists.BACK_UP);
  }

  /** As {@link #write(Path)}, with the choice of what becomes of an earlier file. */
  public Optional<Path> write(Path file, IfExists policy) {
    return AtomicFile.write(file, policy, out -> out.write(html().getBytes(UTF_8)));
  }

  /** The page so far, ended with the architecture and the verdict on it. */
  public String html() {
    Page whole = page.copy();
    addArchitecture(whole);
    return whole.toString();
  }

  private void addArchitecture(Page page) {
    page.heading("Architecture");
    List<List<String>> rows = new ArrayList<>();
    network
        .trace()
        .inputs()
        .forEach((name, input) ->
            rows.add(
                List.of(
                    "",
                    "input",
                    network.inputBundle().isSingle() ? "" : name,
                    input.domain() + " " + input.shape(),
                    "",
                    "")));
    List<Summary.Row> layers = network.summary().rows();
    layers.stream().limit(MOST_LAYERS).map(Report::cells).forEach(rows::add);
    page.table(List.of("Key", "Layer", "Options", "Output", "Parameters", "Receptive field"), rows);
    if (layers.size() > MOST_LAYERS) {
      page.paragraph("Later layers are left out.");
    }
    page.heading("Verdict");
    ModelVerdict verdict = ModelVerdict.of(network);
    page.paragraph(verdict.approximates().summary());
    if (!verdict.guarantees().isEmpty()) {
      page.paragraph(
          "Whatever its weights, it is " + Joiner.on(", ").join(verdict.guarantees()) + ".");
    }
    verdict.approximates().reasons().forEach(page::paragraph);
    if (verdict.isUniversalityNews()) {
      page.figures(
          ImmutableMap.of(
              "Universal family",
              verdict.universal().name().toLowerCase(Locale.ROOT),
              "Symmetry",
              verdict.symmetry().label()));
      verdict.reasons().forEach(page::paragraph);
      verdict.remedy().ifPresent(remedy -> page.paragraph("Remedy: " + remedy.description()));
    }
  }

  private static List<String> cells(Summary.Row row) {
    TracedLayer layer = row.layer();
    return List.of(
        layer.key(),
        layer.name()
            + layer.spec().source().map(" from "::concat).orElse("")
            + layer.spec().label().map(" as "::concat).orElse(""),
        options(layer.spec()),
        layer.output().domain() + " " + layer.output().shape(),
        layer.parameterCount() == 0 ? "" : String.valueOf(layer.parameterCount()),
        row.receptiveField().stream().map(String::valueOf).collect(Collectors.joining(" × ")));
  }

  /** The options, less the inner layers, which have rows of their own. */
  private static String options(LayerSpec spec) {
    return spec.options().entrySet().stream()
        .filter(option -> !List.of("layers", "branches").contains(option.getKey()))
        .map(option ->
            (option.getKey().equals(LayerSpec.SHORTHAND) ? "" : option.getKey() + " ")
                + option.getValue())
        .collect(Collectors.joining(", "));
  }
}
