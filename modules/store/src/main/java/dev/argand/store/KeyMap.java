package dev.argand.store;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.internal.Suggestions;
import dev.argand.nn.Trace;
import java.util.HashMap;
import java.util.List;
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

  /**
   * This map with the keys of a model's layers in place of their names, also where the file itself
   * has the names.
   */
  KeyMap resolvedIn(Trace trace, Set<String> stored) {
    Map<String, String> resolved =
        new HashMap<>(Maps.transformValues(names, name -> keyOf(name, trace)));
    for (String key : stored) {
      String first = key.substring(0, (key + ".").indexOf('.'));
      if (longestMatch(key).isEmpty() && trace.keys().containsKey(first)) {
        resolved.put(first, keyOf(first, trace));
      }
    }
    return new KeyMap(resolved);
  }

  private static String keyOf(String path, Trace trace) {
    List<String> keys = trace.keysOf(path);
    if (keys.size() > 1) {
      throw new ArgandException(
          "'" + path + "' stands for the several keys " + keys + "; map to one of them");
    }
    return keys.getFirst();
  }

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
