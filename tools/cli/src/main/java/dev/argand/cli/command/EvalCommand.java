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
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluator;
import dev.argand.train.Linearization;
import dev.argand.train.Predistortion;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Scores a model. */
@Command(name = "eval", description = "Scores a model on inputs with known targets.")
@SuppressWarnings("NullAway.Init")
public final class EvalCommand extends Subcommand {
  @Mixin private ExampleOptions examples;

  @Option(
      names = "--segment",
      paramLabel = "N",
      description = "Runs each N instants of a recording alone, and averages their dB.")
  private @Nullable Integer segment;

  @Option(
      names = "--bandwidth",
      paramLabel = "FRACTION",
      description = "Also measures the ACPR of a channel this fraction of the sample rate wide.")
  private @Nullable Double bandwidth;

  @Option(names = "--report", paramLabel = "FILE", description = "Writes an HTML page of pictures.")
  private @Nullable Path report;

  @Mixin private ModelOptions model;
  @Mixin private RunOptions run;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  EvalCommand() {}

  @Override
  public void run() {
    Outputs.check(
        report == null ? List.of() : List.of(report),
        Stream.of(model.files(), examples.files()).flatMap(List::stream).toList());
    Network network = model.networkToRun(console());
    FileDataset data = examples.open(network, Align.IGNORE, console());
    Predictor predictor = network.predictor(run.settings());
    Optional<Predistortion> chain = examples.chain(network);
    if (chain.isPresent()) {
      linearize(predictor, chain.get(), data);
      return;
    }
    Evaluator evaluator = Evaluator.of(predictor);
    evaluator = segment == null ? evaluator : evaluator.inSegmentsOf(segment);
    evaluator = bandwidth == null ? evaluator : evaluator.withBandwidth(bandwidth);
    Evaluation evaluation = evaluator.evaluate(data);
    console().note("Read " + evaluation.description() + ".");
    if (report != null) {
      Report.of("Evaluation of " + model.files().getFirst().getFileName(), predictor)
          .scores("On the given data", evaluation, data.preview())
          .write(report);
      console().note("Wrote " + report + ".");
    }
    console().results(evaluation.figures(), json);
  }

  private void linearize(Predictor predistorter, Predistortion chain, FileDataset data) {
    if (segment != null || report != null) {
      throw new ArgandException("--segment and --report do not go with --through");
    }
    OptionalDouble width =
        bandwidth == null ? OptionalDouble.empty() : OptionalDouble.of(bandwidth);
    Linearization effect = Linearization.of(predistorter, chain, data, width);
    console().note("Read " + effect.description() + ".");
    Map<String, Object> figures = new LinkedHashMap<>(effect.figures());
    figures.put("gain", chain.gain());
    figures.put("parameters", predistorter.network().parameterCount());
    console().results(figures, json);
  }
}
