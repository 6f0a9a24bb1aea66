package dev.argand.cli.common;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that prints. Picocli fills the fields of it and its subclasses. */
@SuppressWarnings("NullAway.Init")
public abstract class Subcommand implements Runnable {
  @Spec private CommandSpec spec;

  /** For subclasses. */
  protected Subcommand() {}

  /** The command as it was parsed. */
  protected final CommandSpec spec() {
    return spec;
  }

  /** Whether the user gave this flag, rather than leaving it at its default. */
  protected final boolean isGiven(String flag) {
    return spec.commandLine().getParseResult().hasMatchedOption(flag);
  }

  /** Where to print. */
  protected final Console console() {
    return new Console(spec.commandLine());
  }
}
