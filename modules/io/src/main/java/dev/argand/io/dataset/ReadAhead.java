package dev.argand.io.dataset;

import com.google.common.base.Throwables;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.nn.internal.ReusedTensor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One stage of a pipeline. Once its caller has asked for two equally long ranges with no gap
 * between them, it expects more at the same distance, and reads them on another thread while the
 * caller works.
 *
 * <p>The source is read by one thread at a time, in order. A fault is thrown when its range is
 * asked for. Nothing needs closing: a stage that is dropped ends after the ranges it has begun.
 *
 * @param <T> what a range gives
 */
final class ReadAhead<T> {
  private record Pending<T>(Range range, CompletableFuture<T> value) {}

  private final Function<Range, T> source;
  private final long length;
  private final int depth;
  private final Deque<Pending<T>> pending = new ArrayDeque<>();
  private Range previous = new Range(0, 0);

  /** For a source of this length, of which {@code depth} ranges may wait in memory. */
  ReadAhead(Function<Range, T> source, long length, int depth) {
    this.source = source;
    this.length = length;
    this.depth = depth;
  }

  /** Writes the instants between two into room [1, channels, instants]. */
  interface Filler {
    void fill(long from, long to, Tensor.Builder room);
  }

  /**
   * A stage whose blocks take turns in a few tensors. Each stays valid until the second read after
   * its own, or the first that is not expected.
   */
  static ReadAhead<Tensor> reusing(
      Filler source, long length, int depth, int channels, Supplier<ReusedTensor> memory) {
    Deque<ReusedTensor> all = new ArrayDeque<>(Stream.generate(memory).limit(depth + 2L).toList());
    return new ReadAhead<>(
        range -> {
          all.add(all.remove());
          return all.getLast()
              .fill(
                  Shape.of(1, channels, (int) range.length()),
                  room -> source.fill(range.from(), range.to(), room));
        },
        length,
        depth);
  }

  T read(Range range) {
    boolean expected = !pending.isEmpty() && pending.getFirst().range.equals(range);
    if (!expected && !pending.isEmpty()) {
      var _ = pending.getLast().value.handle((_, _) -> true).join();
      pending.clear();
    }
    if (!expected) {
      pending.add(new Pending<>(range, CompletableFuture.completedFuture(source.apply(range))));
    }
    long step = range.from() - previous.from();
    if (range.length() == previous.length() && step > 0 && step <= range.length()) {
      begin(step);
    }
    previous = range;
    try {
      return pending.remove().value.join();
    } catch (CompletionException wrapped) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(wrapped.getCause()));
      throw wrapped;
    }
  }

  private void begin(long step) {
    while (pending.size() <= depth && pending.getLast().range.to() < length) {
      Range next = pending.getLast().range.plus(step).within(new Range(0, length));
      pending.add(
          new Pending<>(
              next, pending.getLast().value.thenApplyAsync(_ -> source.apply(next), Threads.POOL)));
    }
  }

  /** Made when first needed, so that a short file starts no thread. */
  private static final class Threads {
    static final Executor POOL =
        Executors.newCachedThreadPool(Thread.ofPlatform().name("argand-file").daemon().factory());
  }
}
