package dev.argand.spark;

import dev.argand.core.plugin.Reach;
import dev.argand.train.Grain;
import java.io.Serializable;
import java.util.List;

/**
 * How recordings are cut into stretches of {@code size} instants, of which the last takes the
 * remainder, and what neighbours a stretch needs. The size and the margin are multiples of the
 * period.
 */
record Cut(long size, int margin, int period, boolean wraps) implements Serializable {
  /** Each recording is one stretch. */
  static final Cut WHOLE = new Cut(Long.MAX_VALUE, 0, 1, false);

  /** The instants from one up to another. */
  record Range(long from, long to) {
    long length() {
      return to - from;
    }
  }

  /** Stretches of about the wanted size, but long enough for their margins to cost little. */
  static Cut of(long wanted, Grain grain, Reach reach) {
    long size =
        Math.ceilDiv(Math.max(wanted, 8L * grain.margin() + 1), grain.multiple())
            * grain.multiple();
    return new Cut(size, grain.margin(), reach.period(), reach.wraps() && grain.margin() > 0);
  }

  /**
   * The grain that gives a bounded reach the outputs of the whole. A stride moves what wraps, so
   * the margin is doubled.
   */
  static Grain exact(Reach reach) {
    int periods =
        Math.ceilDiv(Math.max(0, Math.max(reach.before(), reach.after())), reach.period());
    return new Grain(reach.period(), Math.multiplyExact(2 * reach.period(), periods + 1));
  }

  long count(long length) {
    return Math.max(1, length / size);
  }

  long owner(long instant, long length) {
    return Math.clamp(instant / size, 0, count(length) - 1);
  }

  Range stretch(long number, long length) {
    return new Range(number * size, number == count(length) - 1 ? length : (number + 1) * size);
  }

  /**
   * The ranges that, joined, give the scored instants their true neighbours. One that meets an end
   * of a ring gets the other end too, and so is a shorter ring with the same ends.
   */
  List<Range> window(Range scored, long length) {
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

  /** Where an instant of a window is, once its ranges are joined. */
  static int offset(List<Range> window, long instant) {
    return Math.toIntExact(
        window.stream()
            .mapToLong(range -> Math.clamp(instant - range.from, 0, range.length()))
            .sum());
  }
}
