package dev.argand.io;

import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One thing that a file holds.
 *
 * @param name what follows the colon in {@code FILE:NAME}; empty in a file of one array
 * @param summary what it is, in a few words
 * @param loader reads it, unless it is not an array
 */
public record Item(String name, String summary, Optional<Loader> loader) {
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
