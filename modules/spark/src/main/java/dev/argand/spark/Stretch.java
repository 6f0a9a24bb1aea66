package dev.argand.spark;

import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import java.util.Comparator;
import java.util.List;

/**
 * One stretch of a recording with the pieces that it was sent.
 *
 * @param number counted through all recordings
 * @param chunk what it reads and answers for
 */
record Stretch(
    Recording recording,
    Chunks chunks,
    long number,
    Chunk chunk,
    List<Piece> pieces,
    Places places) {
  Stretch {
    pieces = pieces.stream().sorted(Comparator.comparingLong(piece -> piece.start)).toList();
  }

  /** One of the pieces' signals over the chunk, which they must cover exactly once. */
  Packed join(int signal) {
    Packed first = pieces.getFirst().signals[signal];
    Packed joined = first.blank(first.shape().with(1, chunk.width()));
    int filled = 0;
    for (Range range : chunk.reads()) {
      long next = range.from();
      for (Piece piece : pieces) {
        long from = Math.max(piece.start, range.from());
        int count = Math.clamp(Math.min(piece.end(), range.to()) - from, 0, Integer.MAX_VALUE);
        if (count > 0) {
          requireNext(next, from);
          Packed values = piece.signals[signal];
          if (values.shape().get(0) != first.shape().get(0)) {
            throw places.fault(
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
      throw places.fault(
          recording.name,
          (found > next ? "lacks" : "has two rows with")
              + " the instant "
              + (recording.origin + Math.min(next, found)));
    }
  }
}
