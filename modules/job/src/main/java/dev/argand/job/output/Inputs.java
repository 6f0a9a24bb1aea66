package dev.argand.job.output;

import dev.argand.core.ArgandException;
import dev.argand.io.DataFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Names the input that another program rewrote while a job read it. */
public final class Inputs {
  private Inputs() {}

  /**
   * Does work that reads these files. Large ones are mapped into memory, and the JVM answers a read
   * past the end of one that has shrunk with an {@link InternalError}, some time later.
   */
  public static <T> T whileReading(List<Path> inputs, Supplier<T> work) {
    Map<Path, Long> modified = new LinkedHashMap<>();
    inputs.stream()
        .flatMap(input -> DataFiles.sources(input).stream())
        .forEach(file -> modified.put(file, file.toFile().lastModified()));
    try {
      return work.get();
    } catch (InternalError error) {
      Path changed =
          modified.keySet().stream()
              .filter(file -> !Objects.equals(modified.get(file), file.toFile().lastModified()))
              .findFirst()
              .orElseThrow(() -> error);
      throw new ArgandException(
          changed + ": was rewritten while it was being read; run again once it is complete",
          error);
    }
  }
}
