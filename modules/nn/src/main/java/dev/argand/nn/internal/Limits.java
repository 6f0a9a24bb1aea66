package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;

/** The sizes past which a model is refused at once, rather than left to exhaust the machine. */
public final class Limits {
  /** How deep containers may nest. */
  public static final int NESTING = 50;

  /**
   * How many layers one pass may apply, counting containers and copies. A loop that runs as a scan
   * counts three steps.
   */
  public static final int LAYER_APPLICATIONS = 250_000;

  private Limits() {}

  /** Refuses a job whose data alone would not fit in the heap. */
  public static void checkMemory(double bytes, String what) {
    long available = Runtime.getRuntime().maxMemory();
    if (bytes > available) {
      throw new ArgandException(
          what
              + " would take "
              + Math.round(bytes / 1e6)
              + " MB, but Java may use "
              + Math.round(available / 1e6)
              + " MB",
          Remedy.MORE_HEAP);
    }
  }
}
