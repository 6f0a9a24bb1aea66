package dev.argand.io;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.internal.AtomicFile;
import dev.argand.io.Format.Item;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads and writes data in every {@link Format}. Faults are {@link ArgandException}s. */
public final class DataFiles {
  private static final ServiceLoader<Format> FORMATS =
      ServiceLoader.load(Format.class, Format.class.getClassLoader());

  private DataFiles() {}

  /** Reads {@code FILE} or {@code FILE:NAME}. */
  public static Contents read(String location) {
    return read(Location.parse(location));
  }

  /** Reads one array, table or signal. */
  public static Contents read(Location location) {
    return read(location, List.of());
  }

  /** Reads one; a table with a header gives these columns, in this order, whatever its own is. */
  public static Contents read(Location location, List<String> columns) {
    Path file = location.file();
    Format format = readerOf(file);
    FileWatch watch = reading(file, () -> FileWatch.of(format.sources(file)));
    return load(file, watch, () -> format.read(file, location.selection(), columns));
  }

  /** What a file holds. */
  public static List<Item> items(Path file) {
    Format format = readerOf(file);
    FileWatch watch = reading(file, () -> FileWatch.of(format.sources(file)));
    return watch.guard(() -> reading(file, () -> format.items(file))).stream()
        .map(item ->
            new Item(
                item.name(),
                item.summary(),
                item.loader().map(loader -> () -> load(file, watch, loader))))
        .toList();
  }

  private static Contents load(Path file, FileWatch watch, Item.Loader loader) {
    Contents data = watch.guard(() -> reading(file, loader::load));
    for (String name : data.classes()) {
      // Decoders put this mark for each byte that they cannot read, which makes names alike.
      if (name.contains("\ufffd")) {
        throw new ArgandException(
            "%s: the class name '%s' is not UTF-8 text; save the file as UTF-8 (in Excel, as 'CSV UTF-8')"
                .formatted(file, name));
      }
    }
    return data.with(data.values().watchedBy(watch));
  }

  /** The files that are written under this name. */
  public static List<Path> files(Path file) {
    return format(file).map(format -> format.files(file)).orElse(List.of(file));
  }

  /** Every file that reading this one opens. */
  public static List<Path> sources(Path file) {
    if (format(file).isEmpty()) {
      return List.of(file);
    }
    Format format = readerOf(file);
    return reading(file, () -> format.sources(file));
  }

  /** Refuses a name whose ending is of no format that can be written. */
  public static void requireWritableFormat(Path file) {
    files(file).forEach(DataFiles::writer);
  }

  /**
   * Whether this name is one file whose writer {@linkplain Format.Writer#takesOnePass takes one
   * pass}.
   */
  public static boolean writesInOnePass(Path file) {
    return files(file).size() == 1
        && writerOf(file).filter(Format.Writer::takesOnePass).isPresent();
  }

  /** As {@link #write(Path, Contents, IfExists)}, keeping an earlier file as a backup. */
  public static List<Path> write(Path file, Contents data) {
    return write(file, data, IfExists.BACK_UP);
  }

  /**
   * Writes in the format of the file's ending. A failure leaves any earlier file whole.
   *
   * @return where the earlier files are now, if they were kept
   */
  public static List<Path> write(Path file, Contents data, IfExists policy) {
    List<Path> backups = new ArrayList<>();
    for (Path each : files(file)) {
      Format.Writer writer = writer(each);
      AtomicFile.write(each, policy, out -> writer.write(data, out)).ifPresent(backups::add);
    }
    return backups;
  }

  /** Refuses a name whose ending is of no format that can hold arrays of these names. */
  public static void requireWritableFormat(Path file, List<String> names) {
    requireWritableFormat(file);
    if (names.size() > 1 && !(writerOf(file).orElse(null) instanceof Format.ArchiveWriter)) {
      throw new ArgandException(
          "%s: holds one array, but there are %s; write .npz or .mat".formatted(file, names));
    }
  }

  /**
   * As {@link #write(Path, Contents, IfExists)}, for arrays by name. Most formats hold just one.
   */
  public static List<Path> write(Path file, Map<String, Contents> arrays, IfExists policy) {
    requireWritableFormat(file, List.copyOf(arrays.keySet()));
    return writerOf(file).orElse(null) instanceof Format.ArchiveWriter archive
        ? AtomicFile.write(file, policy, out -> archive.writeAll(arrays, out)).stream().toList()
        : write(file, Iterables.getOnlyElement(arrays.values()), policy);
  }

  private static Format.Writer writer(Path file) {
    return writerOf(file)
        .orElseThrow(
            () -> unknownEnding(file, "written", end -> writerOf(Path.of("a." + end)).isPresent()));
  }

  private static Optional<Format.Writer> writerOf(Path file) {
    return format(file).flatMap(format -> format.writer(file));
  }

  private interface Reader<T> {
    T read() throws IOException;
  }

  private static Format readerOf(Path file) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      String problem =
          Files.isDirectory(file)
              ? "is a folder; name its files with a quoted pattern, such as '" + file + "/*.npy'"
              : Files.exists(file) ? "is not a file that can be read" : "no such file";
      throw new ArgandException(problem).at(file.toString());
    }
    return format(file).orElseThrow(() -> unknownEnding(file, "read", _ -> true));
  }

  private static <T> T reading(Path file, Reader<T> reader) {
    try {
      return reader.read();
    } catch (IOException | UncheckedIOException e) {
      String cause = e.getMessage() == null ? "cut short" : e.getMessage();
      throw new ArgandException(file + ": cannot be read: " + cause, e);
    } catch (ArgandException e) {
      throw e.at(file.toString());
    }
  }

  /** Formats are made as they are first needed, and once. */
  private static synchronized Optional<Format> format(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    for (Format format : FORMATS) {
      if (format.endings().stream().anyMatch(ending -> name.endsWith("." + ending))) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  private static synchronized ArgandException unknownEnding(
      Path file, String done, Predicate<String> works) {
    if (format(file).isEmpty() && file.toString().matches("(?is).*\\.(mat|h5|hdf5?|he5)")) {
      return new ArgandException(file + ": MAT and HDF5 files need the artifact argand-io-hdf");
    }
    String endings =
        Streams.stream(FORMATS)
            .flatMap(format -> format.endings().stream())
            .filter(works)
            .sorted()
            .collect(Collectors.joining(" .", ".", ""));
    return new ArgandException(
        "%s: files with this ending cannot be %s; these can: %s".formatted(file, done, endings));
  }
}
