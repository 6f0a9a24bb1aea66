package dev.argand.io.hdf;

import dev.argand.core.ArgandException;
import java.io.IOException;

/** The libraries meet a damaged file with any exception; users get one kind. */
final class Guard {
  /** The deepest nesting of groups or structs that is looked into. */
  static final int MAX_DEPTH = 32;

  private Guard() {}

  interface Reading<T> {
    T get() throws IOException;
  }

  static <T> T reading(String format, Reading<T> reading) throws IOException {
    try {
      return reading.get();
    } catch (ArgandException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      String detail = e.getMessage() == null ? "" : ": " + e.getMessage();
      throw new ArgandException("damaged, or not " + format + detail, e);
    }
  }
}
