package dev.argand.io.dataset;

import com.google.common.base.Suppliers;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.internal.Chunks;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Groups or cuts pieces into the parts that a trainer loads. */
final class Parts {
  /** The neighbours, in frames, that a part gets where a model's reach has no limit. */
  private static final int UNBOUNDED_FRAMES = 16;

  private Parts() {}

  /** A recording is cut only at multiples of {@code unit}. */
  static List<Supplier<Examples>> of(
      List<Piece> pieces, Side input, Reach reach, int unit, ReadOptions options) {
    boolean recordings = input.isRecording(pieces.getFirst().input());
    if (pieces.stream().mapToLong(Piece::bytes).sum() <= options.memory()) {
      List<List<Piece>> groups =
          recordings ? pieces.stream().map(List::of).toList() : List.of(pieces);
      return groups.stream()
          .<Supplier<Examples>>map(group -> Suppliers.memoize(() -> Piece.load(group)))
          .toList();
    }
    if (!recordings) {
      return samples(pieces, options.partBytes());
    }
    Reach bounded = reach.boundedBy(UNBOUNDED_FRAMES * input.shape().get(1));
    return pieces.stream()
        .flatMap(piece -> stretches(piece, bounded, unit, options.partBytes()).stream())
        .toList();
  }

  private static int rows(Piece piece, long bytes) {
    return Math.clamp(
        (long) ((double) bytes * piece.count() / (double) Math.max(1, piece.bytes())), 1, 1 << 28);
  }

  private static List<Supplier<Examples>> samples(List<Piece> pieces, long bytes) {
    List<List<Piece>> groups = new ArrayList<>();
    long filled = bytes;
    for (Piece piece : pieces) {
      int rows = rows(piece, bytes);
      for (long from = 0; from < piece.count(); from += rows) {
        Piece slice = piece.slice((int) from, (int) Math.min(piece.count(), from + rows));
        if (filled + slice.bytes() > bytes) {
          groups.add(new ArrayList<>());
          filled = 0;
        }
        groups.getLast().add(slice);
        filled += slice.bytes();
      }
    }
    return groups.stream().<Supplier<Examples>>map(group -> () -> Piece.load(group)).toList();
  }

  /** Stretches of a recording, each with the neighbours that a bounded reach reads. */
  static List<Supplier<Examples>> stretches(Piece recording, Reach reach, int unit, long bytes) {
    int length = recording.count();
    Chunks chunks = Chunks.of(reach, Math.ceilDiv(rows(recording, bytes), unit) * unit);
    NavigableMap<Long, Supplier<Examples>> parts = new TreeMap<>();
    for (Chunks.Chunk chunk : chunks.covering(new Chunks.Range(0, length), length)) {
      List<Piece> run =
          chunk.reads().stream()
              .map(range -> recording.slice((int) range.from(), (int) range.to()))
              .toList();
      for (Chunks.Range own : chunk.valid()) {
        int after = chunk.width() - chunk.offset(own.to());
        parts.put(own.from(), () -> Piece.load(run).withMargins(chunk.offset(own.from()), after));
      }
    }
    return List.copyOf(parts.values());
  }
}
