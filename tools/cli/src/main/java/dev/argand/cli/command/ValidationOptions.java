package dev.argand.cli.command;

import dev.argand.cli.common.ExampleOptions;
import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.job.DataSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name validation data. */
final class ValidationOptions {
  @Option(
      names = "--validation-input",
      paramLabel = "X",
      description = "As --input, for data that are scored after each epoch.")
  private List<String> inputs = new ArrayList<>();

  @Option(names = "--validation-target", paramLabel = "Y", description = "Their target.")
  private @Nullable String target;

  ValidationOptions() {}

  Optional<DataSource> source(ExampleOptions examples) {
    if (inputs.isEmpty()) {
      if (target != null) {
        throw new ArgandException("--validation-target needs --validation-input");
      }
      return Optional.empty();
    }
    List<Location> locations = inputs.stream().map(Location::parse).toList();
    return Optional.of(examples.source(locations, "--validation-target", target));
  }
}
