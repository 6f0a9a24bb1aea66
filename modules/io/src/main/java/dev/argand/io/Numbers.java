package dev.argand.io;

import dev.argand.core.Plane;
import dev.argand.core.Precision;

/** Real numbers by address, wherever they are kept: what a {@link DataArray} is a view of. */
public interface Numbers {
  /** The precision that holds them best. */
  Precision precision();

  /**
   * Copies {@code count} numbers, {@code step} addresses apart, to the start of {@code target}.
   * Called from any thread.
   */
  void copy(long from, long step, int count, Plane target);

  /** Whether they are read from the file each time, so that a change to it would show. */
  default boolean followsFile() {
    return false;
  }
}
