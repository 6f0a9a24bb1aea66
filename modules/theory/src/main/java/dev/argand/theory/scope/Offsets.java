package dev.argand.theory.scope;

import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A set of offsets along one axis, which is never empty.
 *
 * @param first the least
 * @param bits has bit k set if {@code first} + k is among them
 */
public record Offsets(int first, BigInteger bits) {
  /** The offset 0 alone. */
  static final Offsets HERE = of(0);

  private static final int FURTHEST = 1 << 16;

  static Offsets of(int offset) {
    return new Offsets(offset, BigInteger.ONE);
  }

  /**
   * Evenly spaced offsets.
   *
   * @throws ArithmeticException here and below, if they reach too far to be followed
   */
  static Offsets spaced(long first, long count, long step) {
    checkNear(first, first + Math.multiplyExact(count - 1, step));
    BigInteger run = BigInteger.ONE.shiftLeft((int) count).subtract(BigInteger.ONE);
    return new Offsets((int) first, run).times(Math.toIntExact(step));
  }

  private static void checkNear(long first, long last) {
    if (first < -FURTHEST || last > FURTHEST) {
      throw new ArithmeticException("offsets from " + first + " to " + last);
    }
  }

  /** The same first offset, with the others {@code step} times as far from it. */
  private Offsets times(int step) {
    BigInteger spread = step == 1 ? bits : BigInteger.ZERO;
    for (int bit = 0; step > 1 && bit < extent(); bit++) {
      spread = spread.setBit(bit * step);
    }
    return new Offsets(first, spread);
  }

  /** The greatest. */
  public int last() {
    return first + extent() - 1;
  }

  /** The number of positions from the least to the greatest. */
  public int extent() {
    return bits.bitLength();
  }

  /** Whether this offset is among them. */
  public boolean contains(int offset) {
    return offset >= first && bits.testBit(offset - first);
  }

  /** The offsets between the least and the greatest that are left out. */
  public List<Integer> holes() {
    return IntStream.rangeClosed(first, last()).filter(at -> !contains(at)).boxed().toList();
  }

  IntStream stream() {
    return IntStream.rangeClosed(first, last()).filter(this::contains);
  }

  boolean containsAll(Offsets other) {
    return or(other).equals(this);
  }

  Offsets or(Offsets other) {
    int least = Math.min(first, other.first);
    return new Offsets(
        least, bits.shiftLeft(first - least).or(other.bits.shiftLeft(other.first - least)));
  }

  /** All sums of one of these and one of the others. */
  Offsets plus(Offsets other) {
    if (other.extent() > extent()) {
      return other.plus(this);
    }
    checkNear(first + other.first, last() + other.last());
    BigInteger sums = BigInteger.ZERO;
    for (int offset : other.stream().toArray()) {
      sums = sums.or(bits.shiftLeft(offset - other.first));
    }
    return new Offsets(first + other.first, sums);
  }

  /** All differences between two of them. */
  Offsets differences() {
    return stream().mapToObj(at -> new Offsets(first - at, bits)).reduce(HERE, Offsets::or);
  }

  /** The most neighbours in a row. */
  int run() {
    int longest = 0;
    int current = 0;
    for (int bit = 0; bit < extent(); bit++) {
      current = bits.testBit(bit) ? current + 1 : 0;
      longest = Math.max(longest, current);
    }
    return longest;
  }

  /**
   * Where a convolution's taps lie along an axis whose positions are {@code stride} inputs apart.
   */
  static Offsets ofTaps(Node convolution, int axis, int stride) {
    Convolution.Axis geometry = geometry(convolution).axes().get(axis);
    return spaced(
        -(long) geometry.before() * stride,
        convolution.inputs().get(1).shape().get(axis + 2),
        (long) geometry.dilation() * stride);
  }

  static Convolution geometry(Node convolution) {
    return ((Primitive.Convolve) convolution.primitive()).geometry();
  }
}
