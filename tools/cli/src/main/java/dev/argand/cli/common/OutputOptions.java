package dev.argand.cli.common;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.job.output.Outputs;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --overwrite}, of every command that writes a file. */
public final class OutputOptions {
  @Option(
      names = "--overwrite",
      description = "Replaces an existing output, in place of keeping it as NAME.~N~.")
  private boolean overwrite;

  /** For picocli. */
  public OutputOptions() {}

  /** What becomes of an earlier file. */
  public IfExists policy() {
    return overwrite ? IfExists.OVERWRITE : IfExists.BACK_UP;
  }

  /** For a command whose one output is optional: checks it before any work is done. */
  public void check(String flag, @Nullable Path output, List<Path> inputs) {
    if (output != null) {
      Outputs.check(List.of(output), inputs);
    } else if (overwrite) {
      throw new ArgandException("--overwrite needs " + flag + ", as nothing else is written");
    }
  }
}
