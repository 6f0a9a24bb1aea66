package dev.argand.cli.command;

import dev.argand.cli.common.ExampleOptions;
import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.OutputOptions;
import dev.argand.cli.common.Progress;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.job.DataSource;
import dev.argand.job.TrainJob;
import dev.argand.nn.Network;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Trains and saves a model. */
@Command(
    name = "train",
    description = "Trains a model and saves it. Each key under 'train' is also a flag.",
    modelTransformer = TrainFlags.class)
@SuppressWarnings("NullAway.Init")
public final class TrainCommand extends Subcommand {
  @Mixin private ExampleOptions examples;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The saved model.")
  private Path out;

  @Option(names = "--report", paramLabel = "FILE", description = "Writes an HTML page of the run.")
  private @Nullable Path report;

  @Option(
      names = "--log",
      paramLabel = "FILE",
      description = "Keeps a table with a row for each epoch, such as log.csv.")
  private @Nullable Path log;

  @Option(names = "--resume", description = "Goes on from the checkpoint of an interrupted run.")
  private boolean resume;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "SECONDS",
      description = "Default: 10, or longer where that would cost over 2%% of the time.")
  private double checkpointSeconds = 10;

  @Option(
      names = "--real-baseline",
      description = "Also trains a real network of the same size, and saves it beside --out.")
  private boolean realBaseline;

  @Option(
      names = "--sample-rate",
      paramLabel = "HZ",
      description = "The input's, for the report, if its file does not say.")
  private @Nullable Double sampleRate;

  @Mixin private OutputOptions output;
  @Mixin private ValidationOptions validation;
  @Mixin private ModelOptions model;
  @Mixin private RunOptions run;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  TrainCommand() {}

  @Override
  public void run() {
    if (!(checkpointSeconds > 0)) {
      throw new ArgandException("--checkpoint-every must be more than 0");
    }
    Map<String, Object> keys = TrainFlags.given(spec());
    Network network = model.network(keys);
    Optional<DataSource> heldOut = validation.source(examples, network);
    if (heldOut.isPresent() && keys.containsKey("validation")) {
      throw new ArgandException("--validation and --validation-input exclude each other");
    }

    TrainFlags.requireEffect(keys, network);

    TrainJob job =
        TrainJob.of(network, examples.source(network), out)
            .runningWith(run.settings())
            .checkpointingEvery(Duration.ofNanos((long) Math.ceil(checkpointSeconds * 1e9)))
            .ifExists(output.policy())
            .protecting(examples.filesWith(model))
            .telling(new Progress(console()));
    heldOut.ifPresent(job::validatingOn);
    examples.chain(network).ifPresent(job::through);
    Optional.ofNullable(report).ifPresent(job::reportingTo);
    Optional.ofNullable(sampleRate).ifPresent(job::sampledAt);
    Optional.ofNullable(log).ifPresent(job::loggingTo);
    if (resume) {
      job.resuming();
    }
    if (realBaseline) {
      job.withRealBaseline();
    }
    console().results(job.run().figures(), json);
  }
}
