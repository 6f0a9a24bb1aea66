package dev.argand.core.plugin;

import dev.argand.core.ArgandException;
import java.util.Collections;
import java.util.List;

/**
 * One value for all spatial axes, or one for each.
 *
 * @param <T> the type of a value
 * @param values a single value, or as many as there are axes
 */
public record PerAxis<T>(List<T> values) {
  /** Copies the list. */
  public PerAxis {
    values = List.copyOf(values);
  }

  /** The value for each of {@code rank} axes. */
  public List<T> forRank(int rank) {
    if (values.size() == 1) {
      return Collections.nCopies(rank, values.getFirst());
    }
    if (values.size() != rank) {
      throw new ArgandException(
          "has " + values.size() + " values, but the input has " + rank + " spatial axes");
    }
    return values;
  }
}
