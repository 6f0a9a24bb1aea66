package dev.argand.io;

import dev.argand.core.ArgandException;
import dev.argand.core.internal.AtomicFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and writes data in every {@link Format}. Faults are {@link ArgandException}s. */
public final class DataFiles {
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
    return reading(
        location.file(), format -> format.read(location.file(), location.selection(), columns));
  }

  /** What a file holds. */
  public static List<Item> items(Path file) {
    return reading(file, format -> format.items(file));
  }

  /** The files that are written under this name. */
  public static List<Path> files(Path file) {
    return format(file).map(format -> format.files(file)).orElse(List.of(file));
  }

  /** Every file that reading this one opens. */
  public static List<Path> sources(Path file) {
    return format(file).isEmpty() ? List.of(file) : reading(file, format -> format.sources(file));
  }

  /** Refuses a name whose ending is of no format that can be written. */
  public static void requireWritableFormat(Path file) {
    files(file).forEach(DataFiles::writer);
  }

  /** Writes in the format of the file's ending. A failure leaves any earlier file whole. */
  public static void write(Path file, Contents data) {
    for (Path each : files(file)) {
      Format.Writer writer = writer(each);
      AtomicFile.write(each, out -> writer.write(data, out));
    }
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
    T read(Format format) throws IOException;
  }

  private static <T> T reading(Path file, Reader<T> reader) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      String problem =
          Files.isDirectory(file)
              ? "is a folder; name its files with a quoted pattern, such as '" + file + "/*.npy'"
              : Files.exists(file) ? "is not a file that can be read" : "no such file";
      throw new ArgandException(problem).at(file.toString());
    }
    Format format = format(file).orElseThrow(() -> unknownEnding(file, "read", _ -> true));
    try {
      return reader.read(format);
    } catch (IOException | UncheckedIOException e) {
      String cause = e.getMessage() == null ? "cut short" : e.getMessage();
      throw new ArgandException(file + ": cannot be read: " + cause, e);
    } catch (ArgandException e) {
      throw e.at(file.toString());
    }
  }

  private static Stream<Format> formats() {
    return ServiceLoader.load(Format.class, Format.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get);
  }

  private static Optional<Format> format(Path file) {
    return formats().filter(format -> format.endings().contains(Format.ending(file))).findFirst();
  }

  private static ArgandException unknownEnding(Path file, String done, Predicate<String> works) {
    String endings =
        formats()
            .flatMap(format -> format.endings().stream())
            .filter(works)
            .sorted()
            .collect(Collectors.joining(" .", ".", ""));
    return new ArgandException(
        "%s: files with this ending cannot be %s; these can: %s".formatted(file, done, endings));
  }
}
