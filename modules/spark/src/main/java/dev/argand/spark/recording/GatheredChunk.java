package dev.argand.spark.recording;

import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.spark.column.PackedArray;
import dev.argand.spark.column.Positions;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * One chunk of a recording with the slices of rows that it was sent.
 *
 * @param number counted through all recordings
 * @param chunk what it reads and answers for
 */
public record GatheredChunk(
    Extent recording,
    Chunks chunks,
    long number,
    Chunk chunk,
    List<RowSlice> slices,
    Positions positions) {
  /** Puts the slices in order. */
  public GatheredChunk {
    slices = slices.stream().sorted(Comparator.comparingLong(slice -> slice.start)).toList();
  }

  /** The input over the chunk, which the slices must cover exactly once. */
  public PackedArray input() {
    for (Range range : chunk.reads()) {
      long next = range.from();
      for (RowSlice slice : slices) {
        if (slice.start >= range.from() && slice.start < range.to()) {
          requireNext(next, slice.start);
          next = slice.end();
        }
      }
      requireNext(next, range.to());
    }
    return PackedArray.join(slices.stream().map(slice -> slice.input).toList());
  }

  /** In training, the target over the chunk. */
  public PackedArray target() {
    List<PackedArray> targets =
        slices.stream().map(slice -> Objects.requireNonNull(slice.target)).toList();
    if (targets.stream().map(target -> target.shape().get(0)).distinct().count() > 1) {
      throw positions.fault(recording.name, "has labels in some rows and one-hot values in others");
    }
    return PackedArray.join(targets);
  }

  private void requireNext(long next, long found) {
    if (found != next) {
      throw positions.fault(
          recording.name,
          (found > next ? "lacks" : "has two rows with")
              + " the instant "
              + (recording.origin + Math.min(next, found)));
    }
  }
}
