package dev.argand.nn.internal;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets a layer's name stand for its key.
 *
 * @param byName the keys of the layers of each name; a name inside a repeat has several
 */
public record WeightKeys(Map<String, Set<String>> byName) {
  /**
   * The keys that a key or a name stands for, either perhaps followed by more: {@code taps.bias}.
   */
  public List<String> resolve(String path) {
    String first = path.substring(0, (path + ".").indexOf('.'));
    return byName.getOrDefault(first, Set.of(first)).stream()
        .map(key -> key + path.substring(first.length()))
        .toList();
  }

  /** Whether the layer or weight with this key is one of the paths, or lies in one. */
  public boolean isWithin(String key, List<String> paths) {
    return paths.stream()
        .flatMap(path -> resolve(path).stream())
        .anyMatch(path -> (key + ".").startsWith(path + "."));
  }
}
