package dev.argand.train.loader;

import dev.argand.core.Tensor;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.data.internal.Series.Samples;
import dev.argand.train.loader.Framing.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Equally shaped samples or frames, which can share a batch.
 *
 * @param numbers the real numbers in each
 * @param reader gives those in some ranges, as the inputs of a loss's graph
 */
record Stack(int rows, long numbers, Function<List<Range>, List<Tensor>> reader) {
  /** The size of a pool: 8 MB in single precision. It is fixed, since the batches depend on it. */
  static final int POOL_NUMBERS = 1 << 21;

  static Stack of(Samples samples) {
    return new Stack(
        Math.toIntExact(samples.count()),
        samples.numbers(),
        samples.reader().andThen(block -> List.of(block.input(), block.target())));
  }

  static Stack of(List<Frame> frames, Framing framing) {
    return new Stack(
        frames.size(),
        framing.numbers(frames.getFirst().width()),
        ranges -> {
          List<Frame> some = new ArrayList<>();
          ranges.forEach(
              range -> some.addAll(frames.subList((int) range.from(), (int) range.to())));
          return framing.read(some);
        });
  }

  /** Nearly equal ranges of whole batches, each of about a pool's size or else one batch. */
  static List<Range> pools(int rows, long numbers, int batch) {
    long count = Math.ceilDiv(rows * numbers, POOL_NUMBERS);
    return new Range(0, rows).split(Math.ceilDiv(Math.ceilDiv(rows, count), batch) * batch);
  }
}
