package dev.argand.core;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sizes of an array's axes. Immutable. */
public final class Shape {
  /** The most entries that one array holds. */
  public static final int MAX_SIZE = Integer.MAX_VALUE - 1024;

  /** The shape of a single number. */
  public static final Shape SCALAR = of();

  private final int[] sizes;

  private Shape(int[] sizes) {
    this.sizes = sizes;
    for (int size : sizes) {
      if (size < 0) {
        throw new ArgandException("shape " + this + " has a negative size");
      }
    }
  }

  /** The shape with these sizes. */
  public static Shape of(int... sizes) {
    return new Shape(sizes.clone());
  }

  /** The shape with these sizes. */
  public static Shape of(List<Integer> sizes) {
    return new Shape(Ints.toArray(sizes));
  }

  /** The number of axes. */
  public int rank() {
    return sizes.length;
  }

  /** The size of one axis. */
  public int get(int axis) {
    return sizes[axis];
  }

  /** The number of entries as a double, which cannot overflow: for estimates, and for limits. */
  public double entries() {
    double entries = 1;
    for (int size : sizes) {
      entries *= size;
    }
    return entries;
  }

  /** The number of entries; more than {@link #MAX_SIZE} is refused. */
  public int size() {
    double size = entries();
    if (size > MAX_SIZE) {
      throw new ArgandException("shape " + this + " has more than " + MAX_SIZE + " entries");
    }
    return (int) size;
  }

  /** This shape with one axis resized. */
  public Shape with(int axis, int size) {
    int[] changed = sizes.clone();
    changed[axis] = size;
    return new Shape(changed);
  }

  /** The axes from {@code first} on. */
  public Shape from(int first) {
    return new Shape(Arrays.copyOfRange(sizes, first, sizes.length));
  }

  /** This shape behind the given leading axes. */
  public Shape prepend(int... leading) {
    int[] joined = Arrays.copyOf(leading, leading.length + sizes.length);
    System.arraycopy(sizes, 0, joined, leading.length, sizes.length);
    return new Shape(joined);
  }

  /** The shape that both stretch to, aligned at their last axes as in NumPy. */
  public Shape broadcast(Shape other) {
    if (other.rank() > rank()) {
      return other.broadcast(this);
    }
    int[] joined = sizes.clone();
    for (int axis = 0; axis < other.rank(); axis++) {
      int at = axis + rank() - other.rank();
      if (joined[at] == 1) {
        joined[at] = other.get(axis);
      } else if (other.get(axis) != 1 && other.get(axis) != joined[at]) {
        throw new ArgandException("shapes " + this + " and " + other + " do not match");
      }
    }
    return new Shape(joined);
  }

  /** The sizes, in a new array. */
  public int[] toArray() {
    return sizes.clone();
  }

  /** The sizes. */
  public List<Integer> toList() {
    return List.copyOf(Ints.asList(sizes));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && Arrays.equals(sizes, shape.sizes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(sizes);
  }

  @Override
  public String toString() {
    return Arrays.toString(sizes);
  }
}
