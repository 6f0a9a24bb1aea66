package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Access;
import dev.argand.core.Shape;

/** The first and last offset that an access touches. */
record Range(int low, int high) {
  static Range of(Access access, Shape space) {
    return new Range(access.low(space), access.high(space));
  }

  boolean overlaps(Range other) {
    return low <= other.high && other.low <= high;
  }

  Range hull(Range other) {
    return new Range(Math.min(low, other.low), Math.max(high, other.high));
  }
}
