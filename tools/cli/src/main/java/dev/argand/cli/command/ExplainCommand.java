package dev.argand.cli.command;

import dev.argand.cli.common.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints the plan of the step that {@code train} or {@code predict} takes. */
@Command(
    name = "explain",
    description = "Prints how a step is compiled: passes, tiles, threads, memory and kernels.",
    modelTransformer = TrainFlags.class)
@SuppressWarnings("NullAway.Init")
public final class ExplainCommand extends Subcommand {
  @Mixin private StepOptions step;

  ExplainCommand() {}

  @Override
  public void run() {
    StepOptions.Choice choice = step.choice(spec());
    String plan = choice.compile().executable().explain(choice.batch());
    console().results(choice.describe(), false);
    console().result("");
    plan.lines().forEach(console()::result);
  }
}
