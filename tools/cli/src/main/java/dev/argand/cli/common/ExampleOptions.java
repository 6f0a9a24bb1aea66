package dev.argand.cli.common;

import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.io.dataset.FileDataset;
import dev.argand.io.dataset.Layout;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.io.dataset.ReadOptions.Align;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import dev.argand.train.Predistortion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
      description = "As --input; or 'annotations', for the labels in SigMF inputs.")
  private @Nullable String target;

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

  private @Nullable Network amplifier;

  /** For picocli. */
  public ExampleOptions() {}

  /** The files that are read. */
  public List<Path> files() {
    List<Location> all = new ArrayList<>(input.locations());
    if (target != null && !target.equals(FileDataset.ANNOTATIONS)) {
      all.add(Location.parse(target));
    }
    return Stream.concat(InputOptions.files(all).stream(), Stream.ofNullable(through)).toList();
  }

  /** The amplifier that this network predistorts for, if one was given. */
  public Optional<Predistortion> chain(Network network) {
    if (through == null) {
      if (gain != null) {
        throw new ArgandException("--gain needs --through");
      }
      return Optional.empty();
    }
    if (amplifier == null) {
      amplifier = SavedModels.load(through, network.registry());
    }
    Predistortion chain = Predistortion.of(amplifier).asTrained(network);
    return Optional.of(gain == null ? chain : chain.atGain(gain));
  }

  /** The target that a flag gave; a predistorter's is its own input. */
  public Location target(String flag, @Nullable String given, String firstInput) {
    if ((given == null) == (through == null)) {
      throw new ArgandException(
          given == null
              ? flag + " is missing"
              : flag + " does not go with --through, whose target is the input times the gain");
    }
    return Location.parse(given == null ? firstInput : given);
  }

  private Location target() {
    return target("--target", target, input.locations().getFirst().toString());
  }

  /**
   * Opens the data. With no flag, they are aligned if the network's training data were, and
   * otherwise treated as {@code usual} says.
   */
  public FileDataset open(Network network, Align usual, Console console) {
    return open(network, input.locations(), target(), usual, console);
  }

  /** Opens other files in the same way. */
  public FileDataset open(
      Network network, List<Location> inputs, Location wanted, Align usual, Console console) {
    Align unasked = network.isAligned() ? Align.CORRECT : usual;
    Align chosen = align == null ? unasked : align ? Align.CORRECT : Align.IGNORE;
    ReadOptions options = input.options(Optional.ofNullable(targetLayout).map(Layout::new), chosen);
    FileDataset data =
        chain(network)
            .map(chain -> FileDataset.through(network, chain.reach(network), inputs, options))
            .orElseGet(() -> FileDataset.open(network, inputs, wanted, options));
    data.remarks().forEach(console::note);
    return data;
  }

  /** What a network trained on these data remembers of them. Folders are left out. */
  public Network noted(Network network, FileDataset data) {
    Map<String, String> notes = new TreeMap<>(data.notes());
    notes.put(
        "input",
        input.locations().stream().map(ExampleOptions::name).collect(Collectors.joining(" ")));
    notes.put("target", name(target()));
    return network.withNotes(notes).withAligned(align == null ? network.isAligned() : align);
  }

  private static String name(Location location) {
    return new Location(location.file().getFileName(), location.selection()).toString();
  }
}
