package dev.argand.store;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.internal.Suggestions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Renames a file's weights.
 *
 * @param names from a key, or its first dot-separated parts, to what replaces them
 */
record KeyMap(Map<String, String> names) {
  private static final String DROP = "-";

  Map<String, Tensor> rename(Map<String, Tensor> tensors) {
    Map<String, Tensor> renamed = new HashMap<>();
    Set<String> unused = new TreeSet<>(names.keySet());
    tensors.forEach((key, tensor) -> {
      unused.remove(longestMatch(key));
      Optional<String> name = rename(key);
      if (name.isPresent() && renamed.put(name.get(), tensor) != null) {
        throw new ArgandException("the key map gives two arrays the key " + name.get());
      }
    });
    if (!unused.isEmpty()) {
      throw Suggestions.unknown("key", unused.iterator().next(), tensors.keySet())
          .at("the key map");
    }
    return renamed;
  }

  /** The new key, or nothing if the array is left out. */
  Optional<String> rename(String key) {
    String match = longestMatch(key);
    String start = names.getOrDefault(match, "");
    String rest = match.isEmpty() ? key : key.substring(match.length()).replaceFirst("^\\.", "");
    String dot = start.isEmpty() || rest.isEmpty() ? "" : ".";
    return start.equals(DROP) ? Optional.empty() : Optional.of(start + dot + rest);
  }

  private String longestMatch(String key) {
    int end = key.length();
    while (end > 0 && !names.containsKey(key.substring(0, end))) {
      end = Math.max(0, key.lastIndexOf('.', end - 1));
    }
    return key.substring(0, end);
  }
}
