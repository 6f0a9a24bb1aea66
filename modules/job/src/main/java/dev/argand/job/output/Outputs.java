package dev.argand.job.output;

import dev.argand.core.ArgandException;
import dev.argand.core.internal.AtomicFile;
import dev.argand.io.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks, before any work is done, that a job's results can be kept and destroy nothing. */
public final class Outputs {
  private Outputs() {}

  /** Refuses an output that cannot be written, or is an input or another output by any name. */
  public static void check(List<Path> outputs, List<Path> inputs) {
    Set<Path> read = new HashSet<>();
    inputs.forEach(input -> DataFiles.sources(input).forEach(file -> read.add(identity(file))));
    Set<Path> written = new HashSet<>();
    for (Path output : outputs) {
      for (Path file : DataFiles.files(output)) {
        AtomicFile.requireWritable(file);
        if (read.contains(identity(file))) {
          throw new ArgandException(file + " is an input; give the output another name");
        }
        if (!written.add(identity(file))) {
          throw new ArgandException(file + " is named for two outputs");
        }
      }
    }
  }

  /** Makes a folder for outputs, with its parents, unless it is there. */
  public static void makeFolder(Path folder) {
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new ArgandException(folder + " is no folder, and cannot be made one", e);
    }
  }

  /** The line that tells the user of a backup. */
  public static String kept(Object backup) {
    return "The earlier file is kept as " + backup + ".";
  }

  private static Path identity(Path file) {
    try {
      Path absolute = file.toAbsolutePath();
      Path folder = absolute.getParent();
      return Files.exists(file) || folder == null
          ? file.toRealPath()
          : folder.toRealPath().resolve(absolute.getFileName());
    } catch (IOException _) {
      // Reading or writing it will name the fault.
      return file;
    }
  }
}
