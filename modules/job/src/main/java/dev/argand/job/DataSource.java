package dev.argand.job;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.io.dataset.FileDataset;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.job.output.Inputs;
import dev.argand.nn.Network;
import dev.argand.theory.DataLimits;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Dataset.Align;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The examples of a job, in files or in memory. Files are opened when the job runs, for its
 * network. Immutable.
 */
public final class DataSource {
  private sealed interface Place {}

  private record InMemory(Dataset data) implements Place {}

  /**
   * A predistorter's signals have no target, and neither has a model whose loss is a named value.
   */
  private record InFiles(
      Map<String, List<Location>> inputs, Map<String, List<Location>> targets, ReadOptions options)
      implements Place {}

  /** Data that are ready for a network, and that network with what it remembers of them. */
  record Opened(Dataset data, Network network) {}

  private final Place place;
  private final Align align;

  private DataSource(Place place, Align align) {
    this.place = place;
    this.align = align;
  }

  /** Examples in memory, or any other data set. */
  public static DataSource of(Dataset data) {
    return new DataSource(new InMemory(data), Align.CHECK);
  }

  /** An input and its target, each of the form {@code FILE} or {@code FILE:NAME}, or a pattern. */
  public static DataSource files(String input, String target) {
    return files(List.of(Location.parse(input)), Location.parse(target), ReadOptions.defaults());
  }

  /** Files as {@link FileDataset#open} takes them. */
  public static DataSource files(List<Location> inputs, Location target, ReadOptions options) {
    return files(Map.of("", inputs), Map.of("", List.of(target)), options);
  }

  /**
   * Files {@linkplain Location#byName by name}, for a model with several inputs or outputs. A
   * predistorter has no targets, and neither has a model whose loss is a named value.
   */
  public static DataSource files(
      Map<String, List<Location>> inputs,
      Map<String, List<Location>> targets,
      ReadOptions options) {
    return new DataSource(new InFiles(copied(inputs), copied(targets), options), options.align());
  }

  private static Map<String, List<Location>> copied(Map<String, List<Location>> locations) {
    return ImmutableMap.copyOf(Maps.transformValues(locations, List::copyOf));
  }

  /** The signal for a predistorter, which needs no target. */
  public static DataSource signal(String input) {
    return signal(List.of(Location.parse(input)), ReadOptions.defaults());
  }

  /** As {@link #signal(String)}, with a choice of how the files are read. */
  public static DataSource signal(List<Location> inputs, ReadOptions options) {
    return files(Map.of("", inputs), Map.of(), options);
  }

  /**
   * These data, with a choice of what to do about a target recording's offset in time and
   * frequency. With the default, {@code CHECK}, they are aligned if the network's training data
   * were; otherwise training refuses an offset that the model cannot absorb.
   */
  public DataSource aligning(Align choice) {
    return new DataSource(place, choice);
  }

  /** What these data need that a network's model cannot give, as the command {@code check} says. */
  public DataLimits limits(Network network) {
    return Inputs.whileReading(
        files(), () -> DataLimits.of(network, open(network, Optional.empty()).data()));
  }

  /** Every file that is read. */
  List<Path> files() {
    if (!(place instanceof InFiles files)) {
      return List.of();
    }
    return Stream.concat(files.inputs.values().stream(), files.targets.values().stream())
        .flatMap(List::stream)
        .filter(location -> !location.toString().equals(FileDataset.ANNOTATIONS))
        .flatMap(location -> location.expand().values().stream())
        .map(Location::file)
        .toList();
  }

  /** Opens the data for a network, which is a predistorter if there is a chain. */
  Opened open(Network network, Optional<Predistortion> chain) {
    if (chain.isPresent() && align == Align.CORRECT) {
      throw new ArgandException("a predistorter's signal has no target to align");
    }
    return switch (place) {
      case InMemory(Dataset data) ->
          new Opened(align == Align.CHECK ? data : data.aligning(align), network);
      case InFiles files -> {
        FileDataset data = open(files, network, chain);
        yield new Opened(
            data.aligning(align), network.withNotes(data.notes()).withNotes(provenance(files)));
      }
    };
  }

  private static FileDataset open(InFiles files, Network network, Optional<Predistortion> chain) {
    if (chain.isPresent()
        ? !files.targets.isEmpty()
        : files.targets.isEmpty() && !network.targetNames().isEmpty()) {
      throw new ArgandException(
          chain.isPresent()
              ? "a predistorter's target is its input times the gain, so give its signal alone"
              : "the data have no target, which only a predistorter does without");
    }
    return chain.isPresent()
        ? FileDataset.openSignal(network, files.inputs, files.options)
        : FileDataset.open(network, files.inputs, files.targets, files.options);
  }

  /** The files' names. Folders are left out, since a saved model is passed on to others. */
  private static Map<String, String> provenance(InFiles files) {
    return Map.of(
        "input",
        names(files.inputs),
        "target",
        names(files.targets.isEmpty() ? files.inputs : files.targets));
  }

  private static String names(Map<String, List<Location>> locations) {
    List<String> names = new ArrayList<>();
    locations.forEach((key, own) ->
        own.forEach(each -> names.add((key.isEmpty() ? "" : key + "=") + name(each))));
    return String.join(" ", names);
  }

  private static String name(Location location) {
    return new Location(location.file().getFileName(), location.selection()).toString();
  }
}
