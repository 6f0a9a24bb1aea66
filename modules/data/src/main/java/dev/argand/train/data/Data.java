package dev.argand.train.data;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Inputs or targets as the user has them, before they are {@linkplain Reading read} for a model.
 *
 * @param values the numbers
 * @param form what their axes mean
 * @param names if the values stand for class names, the name of each value 0, 1, …; else empty
 */
public record Data(Tensor values, Form form, List<String> names) {
  /** What the axes mean. */
  public enum Form {
    /** The shape decides: samples, or a vector that is one recording. */
    ARRAY,
    /** [rows, columns]; a row is a sample, or an instant of a recording. */
    TABLE,
    /** [channels, instants]. */
    RECORDING
  }

  /** Checks the rank. */
  public Data {
    names = List.copyOf(names);
    checkArgument(
        form == Form.ARRAY || values.shape().rank() == 2,
        "a table or recording has two axes, not shape %s",
        values.shape());
  }

  /** An array whose shape says what it is. */
  public static Data array(Tensor values) {
    return new Data(values, Form.ARRAY, List.of());
  }

  /** A table or a signal file: [rows, columns]. */
  public static Data table(Tensor values) {
    return new Data(values, Form.TABLE, List.of());
  }

  /** One recording: [channels, instants]. */
  public static Data recording(Tensor values) {
    return new Data(values, Form.RECORDING, List.of());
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
    return new Data(Tensor.integers(Shape.of(values.length), values), Form.ARRAY, names);
  }
}
