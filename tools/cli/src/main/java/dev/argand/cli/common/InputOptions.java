package dev.argand.cli.common;

import dev.argand.io.Location;
import dev.argand.io.dataset.Layout;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.nn.Network;
import dev.argand.train.data.Dataset.Align;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a model's input is and how to read it. */
@SuppressWarnings("NullAway.Init")
public final class InputOptions {
  @Option(
      names = "--input",
      required = true,
      paramLabel = "X",
      description =
          "FILE, FILE:NAME or a quoted pattern. Repeat it to join channels. With several inputs, NAME=FILE for each.")
  private List<String> inputs;

  @Option(
      names = "--layout",
      paramLabel = "AXES",
      description = "The input's axes, such as tn, nhwc or ntq (q is a pair of I and Q).")
  private @Nullable String layout;

  @Option(names = "--patches", description = "Cuts large scenes into patches of the model's size.")
  private boolean patches;

  @Option(
      names = "--patch-stride",
      paramLabel = "N",
      description = "The distance between patches (default: their size).")
  private @Nullable Integer stride;

  /** For picocli. */
  public InputOptions() {}

  /** The inputs as given, by the names that they have in this network. */
  public Map<String, List<Location>> locations(Network network) {
    return Location.byName(inputs, network.model().inputs().keySet());
  }

  /** Every file that the inputs stand for. */
  public List<Path> files(Network network) {
    return locations(network).values().stream()
        .flatMap(List::stream)
        .flatMap(location -> location.expand().values().stream())
        .map(Location::file)
        .toList();
  }

  /** How to read the inputs and their target. */
  public ReadOptions options(Optional<Layout> targetLayout, Align align) {
    OptionalInt patchStride =
        stride != null ? OptionalInt.of(stride) : patches ? OptionalInt.of(0) : OptionalInt.empty();
    return new ReadOptions(
        Optional.ofNullable(layout).map(Layout::new),
        targetLayout,
        patchStride,
        align,
        ReadOptions.defaults().partBytes());
  }
}
