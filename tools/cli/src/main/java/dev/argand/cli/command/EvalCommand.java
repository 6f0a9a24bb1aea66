package dev.argand.cli.command;

import com.google.common.collect.Lists;
import dev.argand.cli.common.ExampleOptions;
import dev.argand.cli.common.FigureTables;
import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.OutputOptions;
import dev.argand.cli.common.Progress;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.job.DataSource;
import dev.argand.job.EvalJob;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Scores a model. */
@Command(
    name = "eval",
    description = "Scores a model on inputs with known targets, or compares several.")
@SuppressWarnings("NullAway.Init")
public final class EvalCommand extends Subcommand {
  @Mixin private ExampleOptions examples;

  @Option(
      names = "--segment",
      paramLabel = "N",
      description = "Runs each N instants of a recording alone, and averages their dB.")
  private @Nullable Integer segment;

  @Option(
      names = "--skip",
      paramLabel = "N",
      description = "Leaves out the first N outputs of each recording, segment or sample.")
  private int skip;

  @Option(
      names = "--by",
      paramLabel = "G",
      description =
          "Also gives every figure for each value in G, such as each SNR: FILE or FILE:NAME, with a number or name for each sample.")
  private @Nullable String groups;

  @Mixin private ChannelOptions channels;

  @Option(names = "--report", paramLabel = "FILE", description = "Writes an HTML page of pictures.")
  private @Nullable Path report;

  @Mixin private OutputOptions output;
  @Mixin private ModelOptions model;

  @Parameters(
      index = "1..*",
      paramLabel = "OTHER",
      description = "Saved models to compare it with.")
  private List<Path> others = new ArrayList<>();

  @Mixin private RunOptions run;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  EvalCommand() {}

  @Override
  public void run() {
    output.check("--report", report, List.of());
    Network network = model.networkToRun(console());
    DataSource data = examples.source(network);
    EvalJob job =
        (others.isEmpty() ? EvalJob.of(network, data) : EvalJob.comparing(byName(network), data))
            .skipping(skip)
            .runningWith(run.settings())
            .ifExists(output.policy())
            .protecting(Stream.concat(examples.filesWith(model).stream(), others.stream()).toList())
            .telling(new Progress(console()));
    examples.chain(network).ifPresent(job::through);
    Optional.ofNullable(segment).ifPresent(job::inSegmentsOf);
    Optional.ofNullable(groups).ifPresent(job::by);
    channels.applyTo(job, data);
    if (report != null) {
      job.reportingTo(
          report,
          others.isEmpty()
              ? "Evaluation of " + model.files().getFirst().getFileName()
              : "Comparison of " + (others.size() + 1) + " models");
    }
    Map<String, Object> figures = job.run();
    if (json) {
      console().json(figures);
    } else {
      FigureTables.lines(figures).forEach(console()::result);
    }
  }

  /** The models under their files' names, or their whole paths where two names are alike. */
  private Map<String, Network> byName(Network first) {
    List<Path> files = Lists.asList(model.files().getFirst(), others.toArray(Path[]::new));
    boolean namesDiffer = files.stream().map(Path::getFileName).distinct().count() == files.size();
    Map<String, Network> networks = new LinkedHashMap<>();
    for (Path file : files) {
      Network network = networks.isEmpty() ? first : SavedModels.load(file, first.registry());
      if (networks.put(String.valueOf(namesDiffer ? file.getFileName() : file), network) != null) {
        throw new ArgandException(file + " is given twice");
      }
    }
    return networks;
  }
}
