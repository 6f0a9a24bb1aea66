package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Shape;
import java.util.Collections;
import java.util.List;

/**
 * Says which entry of a base array each entry of a view is. Slices, strides, flips, permutations,
 * broadcasts and sliding windows are all of this form.
 *
 * @param origin the base index of the view's first entry, by base axis
 * @param axes the view's axes
 */
public record IndexMap(List<Integer> origin, List<Axis> axes) {
  /** Copies the lists. */
  public IndexMap {
    origin = List.copyOf(origin);
    axes = List.copyOf(axes);
  }

  /** A view that starts at the first entry of a base of the given rank. */
  public IndexMap(int baseRank, List<Axis> axes) {
    this(Collections.nCopies(baseRank, 0), axes);
  }

  /**
   * One axis of a view.
   *
   * @param size its length
   * @param along the base axis that it walks; ignored when {@code step} is 0
   * @param step how far each entry moves along that axis; 0 repeats the entry
   */
  public record Axis(int size, int along, int step) {
    /** An axis that repeats the same entry. */
    public static Axis repeat(int size) {
      return new Axis(size, 0, 0);
    }
  }

  /** The view's shape. */
  public Shape shape() {
    return Shape.of(axes.stream().map(Axis::size).toList());
  }

  void checkInside(Shape base) {
    checkArgument(origin.size() == base.rank(), "%s does not fit shape %s", this, base);
    for (int along = 0; along < base.rank(); along++) {
      long low = origin.get(along);
      long high = low;
      for (Axis axis : axes) {
        long span = axis.along == along ? (axis.size - 1L) * axis.step : 0;
        low += Math.min(0, span);
        high += Math.max(0, span);
      }
      checkArgument(low >= 0 && high < base.get(along), "%s leaves shape %s", this, base);
    }
  }
}
