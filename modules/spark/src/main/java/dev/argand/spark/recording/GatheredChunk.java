package dev.argand.spark.recording;

import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.spark.column.PackedArray;
import dev.argand.spark.column.Positions;
import java.util.Comparator;
import java.util.List;

/**
 * One chunk of a recording with the pieces that it was sent.
 *
 * @param number counted through all recordings
 * @param chunk what it reads and answers for
 */
public record GatheredChunk(
    Extent recording,
    Chunks chunks,
    long number,
    Chunk chunk,
    List<RowSlice> pieces,
    Positions positions) {
  /** Puts the slices in order. */
  public GatheredChunk {
    pieces = pieces.stream().sorted(Comparator.comparingLong(piece -> piece.start)).toList();
  }

  /** One of the pieces' signals over the chunk, which they must cover exactly once. */
  public PackedArray join(int signal) {
    PackedArray first = pieces.getFirst().signals[signal];
    PackedArray joined = first.blank(first.shape().with(1, chunk.width()));
    int filled = 0;
    for (Range range : chunk.reads()) {
      long next = range.from();
      for (RowSlice piece : pieces) {
        long from = Math.max(piece.start, range.from());
        int count = Math.clamp(Math.min(piece.end(), range.to()) - from, 0, Integer.MAX_VALUE);
        if (count > 0) {
          requireNext(next, from);
          PackedArray values = piece.signals[signal];
          if (values.shape().get(0) != first.shape().get(0)) {
            throw positions.fault(
                recording.name, "has labels in some rows and one-hot values in others");
          }
          values.copy((int) (from - piece.start), count, joined, filled);
          filled += count;
          next += count;
        }
      }
      requireNext(next, range.to());
    }
    return joined;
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
