package dev.argand.cli.command;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Derives shell completion from the other commands' options. */
@Command(name = "completion", description = "Prints a completion script for bash and zsh.")
@SuppressWarnings("NullAway.Init")
public final class CompletionCommand implements Runnable {
  @Spec private CommandSpec spec;

  CompletionCommand() {}

  @Override
  public void run() {
    CommandSpec root = spec.root();
    spec.commandLine().getOut().print(AutoComplete.bash(root.name(), root.commandLine()));
  }
}
