package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Access;
import dev.argand.core.Shape;
import java.util.Optional;

/**
 * What an access touches within each row of its buffer, at the first point of an axis.
 *
 * @param pitch the distance between rows; a buffer without any is one endless row
 * @param stride how far the window moves with each point
 * @param high the last place touched, from the start of the row
 */
record StripWindow(int pitch, int stride, int high) {
  static final int ENDLESS = Integer.MAX_VALUE;

  /** The window, if it moves forward and stays within its row. */
  static Optional<StripWindow> of(Access access, Shape space, int axis) {
    int stride = access.stride(axis);
    int pitch = stride > 0 && stride < access.buffer().pitch() ? access.buffer().pitch() : ENDLESS;
    long low = access.offset() % pitch;
    long high = low;
    for (int other = 0; other < space.rank(); other++) {
      if (other != axis && access.stride(other) % pitch != 0) {
        long reach = (long) access.stride(other) * (space.get(other) - 1);
        low += Math.min(0, reach);
        high += Math.max(0, reach);
      }
    }
    return stride > 0 && low >= 0 && high + (long) stride * (space.get(axis) - 1) < pitch
        ? Optional.of(new StripWindow(pitch, stride, (int) high))
        : Optional.empty();
  }

  /** How far it reaches into the places of later points. */
  int overhang() {
    return Math.max(0, high + 1 - stride);
  }

  /** The length of row that this many points cover. */
  int extent(int points) {
    return high + 1 + stride * (points - 1);
  }
}
