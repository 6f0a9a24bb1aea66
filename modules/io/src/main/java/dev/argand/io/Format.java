package dev.argand.io;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A file format. A service: {@link DataFiles} finds it by a file's ending. */
public interface Format {
  /** The endings of its files' names, in lower case and without the first dot. */
  List<String> endings();

  /** What a file holds. */
  List<Item> items(Path file) throws IOException;

  /** Reads what {@code selection}, the text after the colon in {@code FILE:NAME}, picks. */
  default Contents read(Path file, String selection) throws IOException {
    return Item.pick(items(file), selection);
  }

  /** Reads for a model that knows its columns by these names, which matter only to tables. */
  default Contents read(Path file, String selection, List<String> columns) throws IOException {
    return read(file, selection);
  }

  /** The files that belong with this one and are read or written with it, itself included. */
  default List<Path> files(Path file) {
    return List.of(file);
  }

  /** The files that reading this one opens, which it may name itself. */
  default List<Path> sources(Path file) throws IOException {
    return files(file);
  }

  /** How a file of this name is written, if it can be. */
  default Optional<Writer> writer(Path file) {
    return Optional.empty();
  }

  /** Writes one file. */
  @FunctionalInterface
  interface Writer {
    /** Writes the data, leaving the stream open. */
    void write(Contents data, OutputStream out) throws IOException;
  }

  /** What follows the last dot of a file's name, in lower case. */
  static String ending(Path file) {
    return MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT);
  }
}
