package dev.argand.job;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.Tensor;
import dev.argand.store.safetensors.Safetensors;
import dev.argand.train.Checkpoint;
import java.nio.file.Path;
import java.util.Map;

/**
 * A {@link Checkpoint} as a safetensors file with a checksum. {@link TrainJob} keeps one by itself;
 * this class is for a hand-written loop.
 */
public final class CheckpointFile {
  private static final String FORMAT = "checkpoint.format";
  private static final String CHECKSUM = "checkpoint.checksum";
  private static final String CURRENT = "2";

  /** Format 1 has the same tensors, and no checksum. */
  private static final Map<String, String> FORMAT_ONE = Map.of(FORMAT, "1");

  private CheckpointFile() {}

  /**
   * Writes a checkpoint, whole or not at all, in place of the one before. Any other file of this
   * name is {@linkplain IfExists#BACK_UP kept}.
   */
  public static void write(Checkpoint checkpoint, Path file) {
    write(checkpoint, file, isCheckpoint(file) ? IfExists.OVERWRITE : IfExists.BACK_UP);
  }

  static void write(Checkpoint checkpoint, Path file, IfExists policy) {
    new Safetensors(checkpoint.tensors(), metadata(checkpoint.tensors())).write(file, policy);
  }

  private static boolean isCheckpoint(Path file) {
    try {
      return Safetensors.read(file).metadata().containsKey(FORMAT);
    } catch (ArgandException _) {
      return false;
    }
  }

  /**
   * Reads a checkpoint of this release or an earlier one.
   *
   * @throws ArgandException if the file is damaged, newer, or no checkpoint
   */
  public static Checkpoint read(Path file) {
    Safetensors content = Safetensors.read(file);
    Map<String, String> found = content.metadata();
    if (found.equals(FORMAT_ONE) || found.equals(metadata(content.tensors()))) {
      return new Checkpoint(content.tensors());
    }
    String problem =
        switch (found.getOrDefault(FORMAT, "")) {
          case "" -> "it is not a checkpoint";
          case "1", CURRENT -> "it was altered or damaged, for its checksum does not match";
          default -> "it is of a newer release of Argand";
        };
    throw new ArgandException(
        file + ": training cannot go on from this file: " + problem + "; start without resuming");
  }

  private static Map<String, String> metadata(Map<String, Tensor> tensors) {
    return Map.of(FORMAT, CURRENT, CHECKSUM, new Safetensors(tensors, Map.of()).checksum());
  }
}
