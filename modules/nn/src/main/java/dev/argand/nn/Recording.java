package dev.argand.nn;

import dev.argand.core.Tensor;
import dev.argand.nn.internal.PreparedCall;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.LongStream;

/**
 * A signal whose instants are read on demand, so that it need not fit the heap. Reading in order is
 * fastest. Several signals of one length may lie side by side along the first axis.
 */
public interface Recording {
  /** The number of instants. */
  long length();

  /** The instants from {@code from} up to {@code to}, as [signals, channels, instants]. */
  Tensor read(long from, long to);

  /** As {@link #read(long, long)}, into room of that shape, which can be used again. */
  default void read(long from, long to, Tensor.Builder room) {
    Tensor instants = read(from, to);
    PreparedCall.requireRoom(room, instants.shape(), instants.domain());
    room.write(0, instants, 0, instants.size());
  }

  /** The recording in a tensor [signals, channels, instants]. */
  static Recording of(Tensor signals) {
    int length = signals.shape().get(2);
    return of(
        length,
        (from, to) ->
            to - from == length ? signals : signals.slice(2, from.intValue(), to.intValue()));
  }

  /** The recording of this length that a function reads. */
  static Recording of(long length, BiFunction<Long, Long, Tensor> reader) {
    return new Recording() {
      @Override
      public long length() {
        return length;
      }

      @Override
      public Tensor read(long from, long to) {
        Objects.checkFromToIndex(from, to, length);
        return reader.apply(from, to);
      }
    };
  }

  /** All instants at once. */
  default Tensor read() {
    return read(0, length());
  }

  /** The instants from {@code from} up to {@code to}, as a recording of their own. */
  default Recording slice(long from, long to) {
    Objects.checkFromToIndex(from, to, length());
    return of(to - from, (first, end) -> read(from + first, from + end));
  }

  /** All instants in order, {@code size} at a time; each block is read when it is reached. */
  default Iterable<Tensor> blocks(int size) {
    return () ->
        LongStream.iterate(0, from -> from < length(), from -> from + size)
            .mapToObj(from -> read(from, Math.min(length(), from + size)))
            .iterator();
  }
}
