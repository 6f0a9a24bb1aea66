package dev.argand.store;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.internal.Suggestions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Renames another framework's weights. */
final class KeyMap {
  private static final String DROP = "-";

  private KeyMap() {}

  static Map<String, Tensor> rename(Map<String, Tensor> tensors, Map<String, String> keyMap) {
    Map<String, Tensor> renamed = new HashMap<>();
    Set<String> unused = new TreeSet<>(keyMap.keySet());
    tensors.forEach((key, tensor) -> {
      int end = key.length();
      while (end > 0 && !keyMap.containsKey(key.substring(0, end))) {
        end = Math.max(0, key.lastIndexOf('.', end - 1));
      }
      String start = keyMap.getOrDefault(key.substring(0, end), "");
      unused.remove(key.substring(0, end));
      String rest = key.substring(end);
      String name = end == 0 && !start.isEmpty() ? start + "." + rest : start + rest;
      name = end > 0 && start.isEmpty() ? name.replaceFirst("^\\.", "") : name;
      if (!start.equals(DROP) && renamed.put(name, tensor) != null) {
        throw new ArgandException("the key map gives two arrays the key " + name);
      }
    });
    if (!unused.isEmpty()) {
      throw Suggestions.unknown("key", unused.iterator().next(), tensors.keySet())
          .at("the key map");
    }
    return renamed;
  }
}
