package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How files become samples or recordings.
 *
 * @param layout the input's axes, and the target's where it has as many
 * @param targetLayout the target's axes
 * @param patchStride if scenes are cut into patches of the model's input size, the distance between
 *     neighbours; 0 for that size
 * @param align what to do about a target recording that is offset against its input
 * @param memory the most bytes of data to hold at once; more are read from disk in parts
 */
public record ReadOptions(
    Optional<Layout> layout,
    Optional<Layout> targetLayout,
    OptionalInt patchStride,
    Align align,
    long memory) {
  /** What to do about an offset in time or frequency. */
  public enum Align {
    /** Refuse one that is clearly more than the model can absorb. */
    CHECK,
    /** Remove it from the target. */
    CORRECT,
    /** Take the data as they are. */
    IGNORE
  }

  /** Checks the stride. */
  public ReadOptions {
    if (patchStride.orElse(0) < 0) {
      throw new ArgandException("the stride of patches cannot be negative");
    }
  }

  /** No layout and no patches; offsets are checked, and a tenth of the heap is used. */
  public static ReadOptions defaults() {
    long memory = Math.min(Runtime.getRuntime().maxMemory() / 10, 1L << 30);
    return new ReadOptions(
        Optional.empty(), Optional.empty(), OptionalInt.empty(), Align.CHECK, memory);
  }

  /** The size of a part of data that are read from disk. */
  long partBytes() {
    return Math.min(memory / 4, 4 << 20);
  }
}
