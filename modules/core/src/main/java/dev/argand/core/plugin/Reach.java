package dev.argand.core.plugin;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;

/**
 * Which inputs an output depends on, along one spatial axis. Output j lies at input position p = j
 * · period / outputs, and reads nothing outside [p − before, p + after]. Away from the ends, moving
 * the input by {@code period} moves the output by {@code outputs}.
 *
 * @param before how far back it reads, or {@link #UNBOUNDED}; negative after cropping
 * @param after how far ahead it reads, or {@link #UNBOUNDED}
 * @param period the stride
 * @param outputs the outputs in each period: 1, or the factor of an upsampling
 * @param wraps whether positions past one end are read from the other
 */
public record Reach(int before, int after, int period, int outputs, boolean wraps) {
  /** A distance with no limit. */
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  /** Each output reads its own position. */
  public static final Reach POINT = of(0, 0);

  /** An output may read every position. */
  public static final Reach ALL = of(UNBOUNDED, UNBOUNDED);

  /** An output reads its own position and all before it. */
  public static final Reach CAUSAL = of(UNBOUNDED, 0);

  /** Checks the rates. */
  public Reach {
    checkArgument(period > 0 && outputs > 0, "period %s, outputs %s", period, outputs);
  }

  /** One output for each input, with no wrapping. */
  public static Reach of(int before, int after) {
    return new Reach(before, after, 1, 1, false);
  }

  /** Whether both distances are finite. */
  public boolean isBounded() {
    return before != UNBOUNDED && after != UNBOUNDED;
  }

  /** This reach with {@code distance} on each side that has no limit. */
  public Reach boundedBy(int distance) {
    return new Reach(
        before == UNBOUNDED ? distance : before,
        after == UNBOUNDED ? distance : after,
        period,
        outputs,
        wraps);
  }

  /** A number of inputs, rounded up to whole periods; 0 for a negative one. */
  public int wholeStrides(int inputs) {
    return Math.min(Math.ceilDiv(Math.max(0, inputs), period), UNBOUNDED / period) * period;
  }

  /** The outputs in the whole periods among so many inputs. */
  public int outputsIn(int inputs) {
    return inputs / period * outputs;
  }

  /** The reach of this step followed by another. */
  public Reach then(Reach next) {
    long common = LongMath.gcd(outputs, next.period);
    return checked(
        extend(before, next.before),
        extend(after, next.after),
        period * (next.period / common),
        next.outputs * (outputs / common),
        wraps || next.wraps);
  }

  /** The reach of two values combined position by position. */
  public Reach join(Reach other) {
    if ((long) period * other.outputs != (long) other.period * outputs) {
      return ALL;
    }
    long factor = other.period / LongMath.gcd(period, other.period);
    return checked(
        Math.max(before, other.before),
        Math.max(after, other.after),
        period * factor,
        outputs * factor,
        wraps || other.wraps);
  }

  private int extend(int own, int further) {
    return own == UNBOUNDED || further == UNBOUNDED
        ? UNBOUNDED
        : Math.clamp(own + Math.ceilDiv((long) further * period, outputs), -UNBOUNDED, UNBOUNDED);
  }

  private static Reach checked(int before, int after, long period, long outputs, boolean wraps) {
    return Math.max(period, outputs) >= UNBOUNDED
        ? ALL
        : new Reach(before, after, (int) period, (int) outputs, wraps);
  }
}
