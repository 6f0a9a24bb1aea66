package dev.argand.plugin.vector.plain;

import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Precision;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * Loops over blocks of numbers in one precision, with the bits that a lane of a vector would get.
 *
 * <p>Each loop is tiny and serves every model, so HotSpot compiles it within milliseconds. It
 * vectorises a loop only if all arrays have the same index, as it cannot rule out overlap
 * otherwise. Arithmetic therefore works on <em>registers</em>: arrays of their own, used from index
 * 0, into which the operands are copied. A condition is a number whose bits are all set, or all
 * clear.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public abstract sealed class Blocks<A> permits FloatBlocks, DoubleBlocks {
  /** The numbers in a register, which has room for one more vector besides. */
  public static final int LENGTH = 512;

  /**
   * One operation on the first numbers of registers. For arithmetic, the result may be an argument.
   */
  @FunctionalInterface
  public interface Operation<A> {
    void run(A result, A a, A b, A c, int count);
  }

  @SuppressWarnings("ThreadLocalUsage") // There is one instance for each precision.
  private final ThreadLocal<A[]> registers = new ThreadLocal<>();

  /** Kernels are given their arrays as objects. */
  @SuppressWarnings("unchecked")
  public static Blocks<Object> of(Precision precision) {
    Blocks<?> blocks = precision == Precision.SINGLE ? FloatBlocks.INSTANCE : DoubleBlocks.INSTANCE;
    return (Blocks<Object>) blocks;
  }

  /** At least this many registers, which belong to the calling thread. */
  public final A[] registers(int count) {
    A[] held = registers.get();
    if (held == null || held.length < count) {
      A[] fewer = held == null ? allocate(0, 0) : held;
      held = Arrays.copyOf(fewer, count);
      System.arraycopy(
          allocate(count - fewer.length, LENGTH + WorkerMemory.LINE),
          0,
          held,
          fewer.length,
          count - fewer.length);
      registers.set(held);
    }
    return held;
  }

  /** The loop of an operator that is a single instruction, or nearly. */
  public final Operation<A> operation(Operator operator) {
    return switch (operator) {
      case SIN_IF_LARGE -> corrected(StrictMath::sin);
      case COS_IF_LARGE -> corrected(StrictMath::cos);
      default -> arithmetic(operator);
    };
  }

  private Operation<A> corrected(DoubleUnaryOperator exact) {
    return (result, angles, estimates, _, count) -> {
      System.arraycopy(estimates, 0, result, 0, count);
      LargeAngles.correct(angles, 0, result, 0, count, exact);
    };
  }

  abstract Operation<A> arithmetic(Operator operator);

  abstract double round(double value);

  /** Some new arrays. */
  public abstract A[] allocate(int arrays, int length);

  public abstract double get(A array, int at);

  /** Rounds the value. A sum or product of two numbers is then as if made in their precision. */
  public abstract void set(A array, int at, double value);

  public abstract void fill(A array, int at, int count, double value);

  public final void copy(A source, int from, A target, int to, int count) {
    copy(source, from, count, target, to, count, 1, count);
  }

  /** Copies runs of {@code width} numbers, which start a step apart on either side. */
  public abstract void copy(
      A source, int from, int sourceStep, A target, int to, int targetStep, int runs, int width);

  /** For i in [from, to): {@code target[at + i * step] = factor * source[start + offsets[i]]}. */
  public abstract void gather(
      A source,
      int start,
      int[] offsets,
      int from,
      int to,
      double factor,
      A target,
      int at,
      int step);

  /** Adds numbers to others, or with {@code isMax} keeps the larger of each pair. */
  public abstract void combine(boolean isMax, A source, int from, A target, int to, int count);

  /** Adds the products of consecutive vectors to one vector of sums, each with one rounding. */
  public abstract void sumProducts(A sums, A a, A b, int from, int vectors, int lanes);

  /**
   * Adds four registers to a fifth in turn, each times its weight and with one rounding. The
   * numbers start at the {@linkplain WorkerMemory#firstAligned first aligned index}, and the one
   * before them is spoiled. HotSpot takes at least one number alone, and then more until it is
   * aligned.
   */
  public abstract void addMultiples(A sums, A[] terms, A weights, int at, int step, int count);

  /**
   * Continues the inner products of one register with two others, lane by lane of this machine's
   * vectors. The sums so far are the first vector of theirs. Each step writes the next vector,
   * which is the one form of this loop that HotSpot vectorises, and the last is moved to the front.
   */
  public abstract void innerProducts(
      A sums, A otherSums, A line, A partner, A otherPartner, int count);

  /** The sum or maximum of a power of two of neighbouring numbers, by halves. */
  public final double reduce(boolean isMax, A array, int at, int count) {
    if (count == 1) {
      return get(array, at);
    }
    double a = reduce(isMax, array, at, count / 2);
    double b = reduce(isMax, array, at + count / 2, count / 2);
    return isMax ? Math.max(a, b) : round(a + b);
  }
}
