package dev.argand.train.data;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Inputs or targets as the user has them. Their shape says whether they are samples or a recording.
 *
 * @param values the numbers
 * @param names if the values stand for class names, the name of each value 0, 1, …; else empty
 */
public record Data(Tensor values, List<String> names) {
  /** Copies the names. */
  public Data {
    names = List.copyOf(names);
  }

  /** Numbers. */
  public static Data array(Tensor values) {
    return new Data(values, List.of());
  }

  /** A class name for each sample or instant. */
  public static Data names(List<String> labels) {
    List<String> names = new ArrayList<>();
    Map<String, Integer> places = new HashMap<>();
    int[] values = new int[labels.size()];
    int at = 0;
    for (String label : labels) {
      if (places.putIfAbsent(label, names.size()) == null) {
        names.add(label);
      }
      values[at++] = places.getOrDefault(label, 0);
    }
    return new Data(Tensor.integers(Shape.of(values.length), values), names);
  }
}
