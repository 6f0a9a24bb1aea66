package dev.argand.cli.saved;

import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.OutputOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.job.output.Outputs;
import dev.argand.store.SavedModels;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes out a fixed-point model for a hardware flow. */
@Command(
    name = "integers",
    description = "Writes a fixed-point model's integer weights and scales.")
@SuppressWarnings("NullAway.Init")
public final class IntegersCommand extends Subcommand {
  @Mixin private ModelOptions model;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The JSON file.")
  private Path out;

  @Mixin private OutputOptions output;

  IntegersCommand() {}

  @Override
  public void run() {
    output.check("--out", out, model.files());
    SavedModels.saveIntegers(model.networkToRun(console()), out, output.policy())
        .map(Outputs::kept)
        .ifPresent(console()::note);
    console().note("Wrote " + out + ".");
  }
}
