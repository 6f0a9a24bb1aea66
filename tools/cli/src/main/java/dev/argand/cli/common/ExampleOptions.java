package dev.argand.cli.common;

import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.job.DataSource;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import dev.argand.train.Predistortion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name inputs together with their targets. */
@SuppressWarnings("NullAway.Init")
public final class ExampleOptions {

  @Mixin private InputOptions input;

  @Mixin private TargetOptions target;

  @Option(
      names = "--through",
      paramLabel = "AMPLIFIER",
      description = "In place of --target: the model is a predistorter for this saved model.")
  private @Nullable Path through;

  @Option(
      names = "--gain",
      paramLabel = "G",
      description =
          "The linear gain with --through (default: measured peak output over peak input).")
  private @Nullable Double gain;

  /** For picocli. */
  public ExampleOptions() {}

  /** The files that networks are read from: the model's, and the amplifier's. */
  public List<Path> filesWith(ModelOptions model) {
    return Stream.concat(model.files().stream(), Stream.ofNullable(through)).toList();
  }

  /** The amplifier that this network predistorts for, if one was given. */
  public Optional<Predistortion> chain(Network network) {
    if (through == null) {
      if (gain != null) {
        throw new ArgandException("--gain needs --through");
      }
      return Optional.empty();
    }
    Predistortion chain =
        Predistortion.of(SavedModels.load(through, network.registry())).asTrained(network);
    return Optional.of(gain == null ? chain : chain.atGain(gain));
  }

  /** The data of {@code --input} and {@code --target}. */
  public DataSource source(Network network) {
    return source(network, input.locations(network), "--target", target.given());
  }

  /** Other files, read in the same way; {@code flag} is the one that gives their target. */
  public DataSource source(
      Network network, Map<String, List<Location>> inputs, String flag, List<String> wanted) {
    ReadOptions options = input.options(target.layout(), target.align());
    if (through == null) {
      if (wanted.isEmpty() && !network.targetNames().isEmpty()) {
        boolean isPredistorter = network.predistortionGain().isPresent();
        throw new ArgandException(
            flag
                + " is missing"
                + (isPredistorter
                    ? "; a predistorter takes --through AMPLIFIER in its place"
                    : ""));
      }
      return DataSource.files(
          inputs, Location.byName(wanted, network.model().outputNames()), options);
    }
    Optional<String> extra = wanted.isEmpty() ? target.readingFlag() : Optional.of(flag);
    if (extra.isPresent()) {
      throw new ArgandException(
          extra.get() + " does not go with --through, whose target is the input times the gain");
    }
    return DataSource.files(inputs, Map.of(), options);
  }
}
