package dev.argand.io;

import com.google.common.io.MoreFiles;
import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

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

  /**
   * One thing that a file holds.
   *
   * @param name what follows the colon in {@code FILE:NAME}; empty in a file of one array
   * @param summary what it is, in a few words
   * @param loader reads it, unless it is not an array
   */
  record Item(String name, String summary, Optional<Loader> loader) {
    private static final int MOST_LISTED = 40;

    /** Reads an item. */
    @FunctionalInterface
    public interface Loader {
      /** The item's data. */
      Contents load() throws IOException;
    }

    /** An array that is read when it is asked for. */
    public static Item array(String name, String summary, Loader loader) {
      return new Item(name, summary, Optional.of(loader));
    }

    /** An array that is at hand. */
    public static Item of(String name, Contents data) {
      String summary =
          data.classes().isEmpty()
              ? data.values().toString()
              : "names of " + data.classes().size() + " classes " + data.values().shape();
      return array(name, summary, () -> data);
    }

    /** Text that can serve as class names. Beside another array, it is read only by its name. */
    public static Item remark(String name, Contents names) {
      return array(name, of(name, names).summary, new Remark(names));
    }

    private record Remark(Contents load) implements Loader {}

    /** Something that is not an array. */
    public static Item other(String name, String summary) {
      return new Item(name, summary, Optional.empty());
    }

    /** Something that may be an array, but gives this fault when it is asked for. */
    public static Item unreadable(String name, ArgandException fault) {
      return array(
          name,
          "unreadable",
          () -> {
            throw fault.at(name);
          });
    }

    /** Reads the named item or, with an empty name, the only array. */
    public static Contents pick(List<Item> items, String name) throws IOException {
      List<Item> matches =
          items.stream()
              .filter(item -> name.isEmpty() ? item.loader.isPresent() : item.name.equals(name))
              .toList();
      List<Item> arrays =
          matches.stream().filter(item -> !(item.loader.orElse(null) instanceof Remark)).toList();
      matches = arrays.isEmpty() ? matches : arrays;
      if (matches.size() == 1 && matches.getFirst().loader.isPresent()) {
        return matches.getFirst().loader.get().load();
      }
      String problem;
      if (name.isEmpty()) {
        problem = matches.isEmpty() ? "no numeric array" : "choose an array with FILE:NAME";
      } else if (matches.isEmpty()) {
        Optional<String> near = Suggestions.nearest(name, items.stream().map(Item::name).toList());
        problem =
            "no array '" + name + "'" + near.map(n -> " (did you mean '" + n + "'?)").orElse("");
      } else {
        problem = "'" + name + "' is not a numeric array (" + matches.getFirst().summary + ")";
      }
      String all =
          items.stream().limit(MOST_LISTED).map(Item::toString).collect(Collectors.joining(", "));
      String more = items.size() > MOST_LISTED ? ", … (" + items.size() + " in all)" : "";
      throw new ArgandException(
          problem + "; the file holds " + (items.isEmpty() ? "nothing" : all + more));
    }

    @Override
    public String toString() {
      return name.isEmpty() ? summary : name + " (" + summary + ")";
    }
  }

  /** Writes one file. */
  @FunctionalInterface
  interface Writer {
    /** Writes the data, leaving the stream open. */
    void write(Contents data, OutputStream out) throws IOException;

    /** Whether it reads the values once and in order, so that they may be computed meanwhile. */
    default boolean takesOnePass() {
      return false;
    }

    /** The same writer, which {@linkplain #takesOnePass takes one pass}. */
    static Writer inOnePass(Writer writer) {
      return new Writer() {
        @Override
        public void write(Contents data, OutputStream out) throws IOException {
          writer.write(data, out);
        }

        @Override
        public boolean takesOnePass() {
          return true;
        }
      };
    }
  }

  /** Writes one file that holds arrays by name. */
  @FunctionalInterface
  interface ArchiveWriter extends Writer {
    /** Writes the arrays, leaving the stream open. */
    void writeAll(Map<String, Contents> arrays, OutputStream out) throws IOException;

    @Override
    default void write(Contents data, OutputStream out) throws IOException {
      writeAll(Map.of("y", data), out);
    }
  }

  /** What follows the last dot of a file's name, in lower case. */
  static String ending(Path file) {
    return MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT);
  }
}
