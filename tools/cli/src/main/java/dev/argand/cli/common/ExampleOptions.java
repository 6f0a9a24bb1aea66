package dev.argand.cli.common;

import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.io.dataset.Layout;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.job.DataSource;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Dataset.Align;
import java.nio.file.Path;
import java.util.ArrayList;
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

  @Option(
      names = "--target",
      paramLabel = "Y",
      description =
          "As --input, by the name of its output if there are several; or 'annotations', for the labels in SigMF inputs.")
  private List<String> targets = new ArrayList<>();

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

  @Option(
      names = "--target-layout",
      paramLabel = "AXES",
      description = "The target's axes, where --layout does not fit it.")
  private @Nullable String targetLayout;

  @Option(
      names = "--align",
      negatable = true,
      description = "Removes a target recording's offset in time and frequency, or leaves it.")
  private @Nullable Boolean align;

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
    return source(network, input.locations(network), "--target", targets);
  }

  /** Other files, read in the same way; {@code flag} is the one that gives their target. */
  public DataSource source(
      Network network, Map<String, List<Location>> inputs, String flag, List<String> wanted) {
    Align chosen = align == null ? Align.CHECK : align ? Align.CORRECT : Align.IGNORE;
    ReadOptions options = input.options(Optional.ofNullable(targetLayout).map(Layout::new), chosen);
    if (through == null) {
      if (wanted.isEmpty() && !network.targetNames().isEmpty()) {
        throw new ArgandException(flag + " is missing");
      }
      return DataSource.files(
          inputs, Location.byName(wanted, network.model().outputNames()), options);
    }
    if (!wanted.isEmpty() || targetLayout != null || align != null) {
      String extra = !wanted.isEmpty() ? flag : align != null ? "--[no-]align" : "--target-layout";
      throw new ArgandException(
          extra + " does not go with --through, whose target is the input times the gain");
    }
    return DataSource.files(inputs, Map.of(), options);
  }
}
