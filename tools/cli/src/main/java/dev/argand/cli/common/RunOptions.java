package dev.argand.cli.common;

import dev.argand.core.Precision;
import dev.argand.nn.RunSettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that runs a model. */
public final class RunOptions {
  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "vector or scalar (default: the fastest that works here).")
  private @Nullable String backend;

  @Option(names = "--precision", paramLabel = "WIDTH", description = "single (default) or double.")
  private Precision precision = Precision.SINGLE;

  @Option(names = "--threads", paramLabel = "N", description = "Default: every core.")
  private int threads = RunSettings.defaults().threads();

  /** For picocli. */
  public RunOptions() {}

  /** The settings that were chosen. */
  public RunSettings settings() {
    return new RunSettings(Optional.ofNullable(backend), precision, threads);
  }
}
