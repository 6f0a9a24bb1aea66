package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Access;
import dev.argand.core.Shape;

/** The first and last offset that an access touches. */
record OffsetRange(int low, int high) {
  static OffsetRange of(Access access, Shape space) {
    return new OffsetRange(access.low(space), access.high(space));
  }

  boolean overlaps(OffsetRange other) {
    return low <= other.high && other.low <= high;
  }

  OffsetRange hull(OffsetRange other) {
    return new OffsetRange(Math.min(low, other.low), Math.max(high, other.high));
  }
}
