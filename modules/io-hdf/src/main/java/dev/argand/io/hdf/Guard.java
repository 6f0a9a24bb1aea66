package dev.argand.io.hdf;

import com.google.common.base.Throwables;
import dev.argand.core.ArgandException;
import io.jhdf.exceptions.HdfException;
import io.jhdf.exceptions.UnsupportedHdfException;
import java.io.IOException;

/** jHDF meets a damaged file with any exception; users get one kind, with the first cause. */
final class Guard {
  private Guard() {}

  interface Work<T> {
    T run() throws IOException;
  }

  static <T> T run(Work<T> work) throws IOException {
    try {
      return work.run();
    } catch (RuntimeException | StackOverflowError e) {
      throw explained(e);
    }
  }

  static ArgandException explained(Throwable e) {
    return switch (Throwables.getRootCause(e)) {
      case ArgandException known -> known;
      case UnsupportedHdfException feature ->
          new ArgandException(
              "it uses a part of HDF5 that is not read (%s); copy it to a new file with h5py's default settings"
                  .formatted(feature.getMessage()),
              e);
      case HdfException damage -> new ArgandException("damaged: " + damage.getMessage(), e);
      default ->
          new ArgandException("damaged: its structures or compressed bytes make no sense", e);
    };
  }

  static void require(boolean holds, String problem) {
    if (!holds) {
      throw new ArgandException("damaged: " + problem);
    }
  }
}
