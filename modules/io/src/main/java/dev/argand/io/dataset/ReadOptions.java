package dev.argand.io.dataset;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.ArgandException;
import dev.argand.train.data.Dataset.Align;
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
 * @param partBytes the size of the parts in which examples are read, and up to 16 times that in a
 *     very large file; no result depends on it
 */
public record ReadOptions(
    Optional<Layout> layout,
    Optional<Layout> targetLayout,
    OptionalInt patchStride,
    Align align,
    long partBytes) {
  /** How much is joined or predicted at a time. */
  static final long BLOCK_BYTES = 4 << 20;

  /** Checks the numbers. */
  public ReadOptions {
    if (patchStride.orElse(0) < 0) {
      throw new ArgandException("the stride of patches cannot be negative");
    }
    checkArgument(partBytes > 0, "parts of %s bytes", partBytes);
  }

  /** No layout and no patches; offsets are checked. */
  public static ReadOptions defaults() {
    return new ReadOptions(
        Optional.empty(), Optional.empty(), OptionalInt.empty(), Align.CHECK, 1 << 16);
  }
}
