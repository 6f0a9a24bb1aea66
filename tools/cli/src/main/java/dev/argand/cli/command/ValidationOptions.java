package dev.argand.cli.command;

import dev.argand.cli.common.ExampleOptions;
import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.job.DataSource;
import dev.argand.nn.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that name validation data. */
final class ValidationOptions {
  @Option(
      names = "--validation-input",
      paramLabel = "X",
      description = "As --input, for data that are scored after each epoch.")
  private List<String> inputs = new ArrayList<>();

  @Option(names = "--validation-target", paramLabel = "Y", description = "Their target.")
  private List<String> targets = new ArrayList<>();

  ValidationOptions() {}

  Optional<DataSource> source(ExampleOptions examples, Network network) {
    if (inputs.isEmpty()) {
      if (!targets.isEmpty()) {
        throw new ArgandException("--validation-target needs --validation-input");
      }
      return Optional.empty();
    }
    Map<String, List<Location>> locations =
        Location.byName(inputs, network.model().inputs().keySet());
    return Optional.of(examples.source(network, locations, "--validation-target", targets));
  }
}
