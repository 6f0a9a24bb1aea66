package dev.argand.train.data;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.plugin.Reach;
import java.io.Serializable;
import java.util.List;

/**
 * How recordings that are too long to hold are cut into stretches, and which neighbours each needs
 * to be treated as in the whole.
 *
 * @param size the instants in a stretch; the last one also takes the remainder
 * @param margin the neighbours on each side
 * @param period the model's stride, of which the size and the margin are multiples
 * @param wraps whether a recording is a ring
 */
public record Cut(long size, int margin, int period, boolean wraps) implements Serializable {
  /** Each recording is one stretch. */
  public static final Cut WHOLE = new Cut(Long.MAX_VALUE, 0, 1, false);

  /**
   * Consecutive instants.
   *
   * @param from the first
   * @param to the one after the last
   */
  public record Range(long from, long to) {}

  /** Stretches for a bounded reach: multiples of {@code unit}, at least {@code least} long. */
  public static Cut of(Reach reach, int unit, long least) {
    checkArgument(reach.isBounded(), "%s", reach);
    // Strides and cropping move the point at which a later layer wraps, by up to a whole reach.
    int margin =
        Math.multiplyExact(
            2, reach.wholeStrides(Math.max(reach.before(), reach.after())) + reach.period());
    long multiple = reach.wholeStrides(unit);
    return new Cut(
        Math.ceilDiv(Math.max(least, 4L * margin), multiple) * multiple,
        margin,
        reach.period(),
        reach.wraps());
  }

  /** The stretches in a recording of this length. */
  public long count(long length) {
    return Math.max(1, length / size);
  }

  /** The number of the stretch that has an instant, or is nearest to it. */
  public long owner(long instant, long length) {
    return Math.clamp(instant / size, 0, count(length) - 1);
  }

  /** A stretch's own instants. */
  public Range stretch(long number, long length) {
    return new Range(number * size, number == count(length) - 1 ? length : (number + 1) * size);
  }

  /**
   * The ranges that, joined, give the scored instants their true neighbours. One that meets an end
   * of a ring gets the other end too, and so is a shorter ring with the same ends.
   */
  public List<Range> window(Range scored, long length) {
    long from = Math.max(0, scored.from / period * period - margin);
    long to = Math.min(length, Math.ceilDiv(scored.to, period) * period + margin);
    if (!wraps || (from == 0) == (to == length)) {
      return List.of(new Range(from, to));
    }
    long head = from == 0 ? to : margin;
    long tail = from == 0 ? (length - margin) / period * period : from;
    return head >= tail
        ? List.of(new Range(0, length))
        : List.of(new Range(0, head), new Range(tail, length));
  }

  /** How many instants of a window come before this one. */
  public static int offset(List<Range> window, long instant) {
    return Math.toIntExact(
        window.stream()
            .mapToLong(range -> Math.clamp(instant, range.from, range.to) - range.from)
            .sum());
  }
}
