package dev.argand.job;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.io.dataset.FileDataset;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.job.output.Inputs;
import dev.argand.job.output.Outputs;
import dev.argand.job.simulation.Amplifier;
import dev.argand.job.simulation.Burgers;
import dev.argand.job.simulation.Modulation;
import dev.argand.job.simulation.Mri;
import dev.argand.job.simulation.Speech;
import dev.argand.nn.Network;
import dev.argand.theory.DataLimits;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.data.Examples;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.Set;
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

  /** The sample rate in Hz, if the first input's file states one. */
  public OptionalDouble sampleRate() {
    if (!(place instanceof InFiles files)) {
      return OptionalDouble.empty();
    }
    return files.inputs.values().stream()
        .flatMap(List::stream)
        .flatMap(location -> location.expand().values().stream())
        .limit(1)
        .flatMapToDouble(location -> statedRate(location).stream())
        .findFirst();
  }

  private static OptionalDouble statedRate(Location location) {
    try {
      return DataFiles.read(location).sampleRate();
    } catch (ArgandException _) {
      // An archive of several inputs is no one array. Any true fault shows when it is opened.
      return OptionalDouble.empty();
    }
  }

  /** The names under which it has targets; an only one may be empty. */
  Set<String> targetNames() {
    return switch (place) {
      case InMemory(Dataset data) -> data.parts() == 0 ? Set.of() : data.load(0).targets().keySet();
      case InFiles files -> files.targets.keySet();
    };
  }

  /** What the input's pattern matches in the names of its files; nothing if it is no pattern. */
  Set<String> matches() {
    if (!(place instanceof InFiles files)) {
      return Set.of();
    }
    return files.inputs.values().stream()
        .flatMap(List::stream)
        .filter(Location::isPattern)
        .findFirst()
        .map(pattern -> pattern.expand().keySet())
        .orElse(Set.of());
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

  /** The input's files and the target's, as a report names them; empty for data in memory. */
  Optional<String> name() {
    return place instanceof InFiles files
        ? Optional.of(
            names(files.inputs) + (files.targets.isEmpty() ? "" : " → " + names(files.targets)))
        : Optional.empty();
  }

  /** Whether the input's files are called as those that a network was trained on. */
  boolean isNamedAsTrainingDataOf(Network network) {
    return place instanceof InFiles files
        && names(files.inputs).equals(network.notes().get("input"));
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

  static String name(Location location) {
    return new Location(location.file().getFileName(), location.selection()).toString();
  }

  /**
   * Simulated data sets, on which the guides run. None of them is a measurement. The input is the
   * array {@code x} and the target {@code y}, unless a constant says otherwise.
   *
   * {@snippet :
   * Simulation.MODULATION.writeTo(Path.of("data")); // data/train.npz and data/test.npz
   * Examples more = Simulation.MODULATION.examples(10_000, 7);
   * }
   */
  public enum Simulation {
    /** A recording of a power amplifier with memory, whose input fills a quarter of the band. */
    AMPLIFIER(8192, 8192),
    /**
     * Bursts [n, 1, 128] with the names of their six modulations, and in {@code snr} each one's
     * signal-to-noise ratio, from −10 to 20 dB.
     */
    MODULATION(4200, 2100),
    /**
     * Clips [n, 1, 4096] of a synthetic voice at 8 kHz, with noise and without, and in {@code snr}
     * each one's signal-to-noise ratio, from −5 to 10 dB.
     */
    SPEECH(128, 64),
    /**
     * Burgers flow on a ring, at the start and later, as [n, 1, 64]. The arrays {@code x_fine} and
     * {@code y_fine} are the same flows on 256 points.
     */
    BURGERS(512, 128),
    /**
     * Undersampled scans of ellipses with four coils. The inputs are {@code kspace}, {@code coils}
     * and {@code mask}, and the target is {@code image}. The array {@code zero_filled} is the plain
     * reconstruction, which takes the missing lines to be 0.
     */
    MRI(400, 100);

    private static final long TRAINING_SEED = 1;
    private static final long TEST_SEED = 2;

    private final int trainingSize;
    private final int testSize;

    Simulation(int trainingSize, int testSize) {
      this.trainingSize = trainingSize;
      this.testSize = testSize;
    }

    /** Every array by name, for so many samples; of the amplifier, for a recording so long. */
    public Map<String, Data> arrays(int size, long seed) {
      if (size < 1) {
        throw new ArgandException("a simulation has at least 1 sample, not " + size);
      }
      Random random = new Random(seed);
      return switch (this) {
        case AMPLIFIER -> Amplifier.simulate(size, random);
        case MODULATION -> Modulation.simulate(size, random);
        case SPEECH -> Speech.simulate(size, random);
        case BURGERS -> Burgers.simulate(size, random);
        case MRI -> Mri.simulate(size, random);
      };
    }

    /** The inputs and the target among those {@link #arrays}. */
    public Examples examples(int size, long seed) {
      Map<String, Data> arrays = arrays(size, seed);
      return this == MRI
          ? Examples.named(
              Maps.filterKeys(arrays, Mri.INPUTS::contains),
              Map.of("", requireNonNull(arrays.get("image"))))
          : Examples.of(requireNonNull(arrays.get("x")), requireNonNull(arrays.get("y")));
    }

    /** The examples that {@code train.npz} holds. */
    public Examples training() {
      return examples(trainingSize, TRAINING_SEED);
    }

    /** The examples that {@code test.npz} holds. */
    public Examples test() {
      return examples(testSize, TEST_SEED);
    }

    /** Every array that {@code test.npz} holds. */
    public Map<String, Data> testArrays() {
      return arrays(testSize, TEST_SEED);
    }

    /** As {@link #writeTo(Path, IfExists)}, keeping earlier files as backups. */
    public List<Path> writeTo(Path folder) {
      return writeTo(folder, IfExists.BACK_UP);
    }

    /**
     * Writes {@code train.npz} and {@code test.npz} into a folder, which is made if need be.
     *
     * @return where the earlier files are now, if they were kept
     */
    public List<Path> writeTo(Path folder, IfExists policy) {
      Path training = folder.resolve("train.npz");
      Path test = folder.resolve("test.npz");
      Outputs.makeFolder(folder);
      Outputs.check(List.of(training, test), List.of());
      List<Path> backups = new ArrayList<>();
      backups.addAll(write(training, arrays(trainingSize, TRAINING_SEED), policy));
      backups.addAll(write(test, testArrays(), policy));
      return backups;
    }

    private static List<Path> write(Path file, Map<String, Data> arrays, IfExists policy) {
      return DataFiles.write(file, Maps.transformValues(arrays, Simulation::contents), policy);
    }

    private static Contents contents(Data data) {
      return new Contents(
          DataArray.of(data.values()),
          Contents.Kind.ARRAY,
          List.of(),
          data.names(),
          Contents.SignalMetadata.NONE);
    }
  }
}
