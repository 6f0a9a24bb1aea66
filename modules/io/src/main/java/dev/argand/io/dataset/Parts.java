package dev.argand.io.dataset;

import com.google.common.base.Suppliers;
import dev.argand.core.plugin.Reach;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Groups or cuts pieces into the parts that a trainer loads. */
final class Parts {
  /** The neighbours, in frames, that a part gets where a model's reach has no limit. */
  private static final int UNBOUNDED_FRAMES = 16;

  private Parts() {}

  static List<Supplier<Examples>> of(
      List<Piece> pieces, Side input, List<Reach> reach, ReadOptions options) {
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
    return pieces.stream()
        .flatMap(piece -> stretches(piece, input, reach.getFirst(), options.partBytes()).stream())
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

  /** Stretches of a recording, each with the neighbours that the model reads. */
  static List<Supplier<Examples>> stretches(Piece recording, Side input, Reach reach, long bytes) {
    int length = recording.count();
    int before = margin(reach.before(), reach, input);
    int after = margin(reach.after(), reach, input);
    int frame = input.shape().get(1) * reach.period();
    int step = Math.ceilDiv(Math.max(rows(recording, bytes), 4 * (before + after)), frame) * frame;
    List<Supplier<Examples>> parts = new ArrayList<>();
    for (int at = 0; at < length; ) {
      int from = at;
      // The last stretch takes the remainder, so that none is shorter than a margin.
      int to = length - from < 2L * step ? length : from + step;
      List<Piece> run =
          new ArrayList<>(
              List.of(recording.slice(Math.max(0, from - before), Math.min(length, to + after))));
      boolean wraps = reach.wraps() && to - from < length;
      if (wraps && from == 0) {
        run.addFirst(recording.slice(length - before, length));
      }
      if (wraps && to == length) {
        run.add(recording.slice(0, after));
      }
      int first = wraps || from > 0 ? before : 0;
      int last = wraps || to < length ? after : 0;
      parts.add(() -> Piece.load(run).withMargins(first, last));
      at = to;
    }
    return parts;
  }

  /** At least one instant, which is how a stretch shows that the recording goes on. */
  private static int margin(int distance, Reach reach, Side input) {
    int instants = distance == Reach.UNBOUNDED ? UNBOUNDED_FRAMES * input.shape().get(1) : distance;
    return Math.ceilDiv(Math.max(1, instants), reach.period()) * reach.period();
  }
}
