package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Which number of a buffer belongs to each point of a space: an offset, and a stride for each axis.
 * The last axis of every space is the sample within the tile. Immutable.
 */
public final class Access {
  private final Buffer buffer;
  private final int offset;
  private final int[] strides;

  /** An access with the given strides; an axis of size 1 should have stride 0. */
  public Access(Buffer buffer, int offset, int... strides) {
    this.buffer = buffer;
    this.offset = offset;
    this.strides = strides.clone();
  }

  /** The buffer. */
  public Buffer buffer() {
    return buffer;
  }

  /** The place of the space's first point within the buffer. */
  public int offset() {
    return offset;
  }

  /** The place of the space's first point within the buffer's region, for slot 0. */
  public int address() {
    return buffer.address() + offset;
  }

  /** The step along one axis. */
  public int stride(int axis) {
    return strides[axis];
  }

  /** The steps along all axes, in a new array. */
  public int[] strides() {
    return strides.clone();
  }

  /** Roughly how many machine operations a load or store takes, with its indexing. */
  public int cost() {
    for (int stride : strides) {
      if (stride != 0) {
        return 3;
      }
    }
    return 1;
  }

  /** The same strides from a place {@code distance} further on. */
  public Access shift(int distance) {
    return new Access(buffer, offset + distance, strides);
  }

  /** The lowest offset touched over a space. */
  public int low(Shape space) {
    return extreme(space, -1);
  }

  /** The highest offset touched over a space. */
  public int high(Shape space) {
    return extreme(space, 1);
  }

  private int extreme(Shape space, int sign) {
    int extreme = offset;
    for (int axis = 0; axis < strides.length; axis++) {
      extreme += Integer.signum(strides[axis]) == sign ? strides[axis] * (space.get(axis) - 1) : 0;
    }
    return extreme;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Access access
        && buffer.equals(access.buffer)
        && offset == access.offset
        && Arrays.equals(strides, access.strides);
  }

  @Override
  public int hashCode() {
    return (buffer.hashCode() * 31 + offset) * 31 + Arrays.hashCode(strides);
  }

  @Override
  public String toString() {
    return buffer.region()
        + "@"
        + Integer.toHexString(buffer.hashCode())
        + "+"
        + offset
        + Arrays.toString(strides);
  }
}
