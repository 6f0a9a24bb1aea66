package dev.argand.cli.command;

import dev.argand.cli.common.Console;
import dev.argand.cli.common.ExampleOptions;
import dev.argand.cli.common.InputOptions;
import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.io.dataset.FileDataset;
import dev.argand.io.dataset.ReadOptions.Align;
import dev.argand.nn.Network;
import dev.argand.train.data.Dataset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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

  List<Path> files() {
    return InputOptions.files(
        Stream.concat(inputs.stream(), Stream.ofNullable(target))
            .filter(name -> !name.equals(FileDataset.ANNOTATIONS))
            .map(Location::parse)
            .toList());
  }

  Optional<Dataset> open(ExampleOptions examples, Network network, Console console) {
    if (inputs.isEmpty()) {
      if (target != null) {
        throw new ArgandException("--validation-target needs --validation-input");
      }
      return Optional.empty();
    }
    Location wanted = examples.target("--validation-target", target, inputs.getFirst());
    List<Location> locations = inputs.stream().map(Location::parse).toList();
    return Optional.of(examples.open(network, locations, wanted, Align.CHECK, console));
  }
}
