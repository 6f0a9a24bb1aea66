package dev.argand.onnx.sizes;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole number that may depend on the lengths, as its value in each trace. Two sizes are equal
 * only if they are in every trace, so no decision rests on a coincidence at one length.
 */
public final class Size {
  /** Zero. */
  public static final Size ZERO = of(0);

  /** One. */
  public static final Size ONE = of(1);

  /** The number of samples. */
  public static final Size BATCH = new Size(List.of(1L), true, List.of());

  /** By trace; just one if they agree. */
  private final List<Long> values;

  private final boolean timesBatch;
  private final List<Size> factors;

  private Size(List<Long> values, boolean timesBatch, List<Size> factors) {
    boolean agree = values.stream().allMatch(values.getFirst()::equals);
    this.values = agree ? List.of(values.getFirst()) : values;
    this.timesBatch = timesBatch;
    this.factors = factors;
  }

  /** A fixed size. */
  public static Size of(long value) {
    return of(List.of(value));
  }

  static Size of(List<Long> byTrace) {
    return new Size(byTrace, false, List.of());
  }

  /** The product of any number of sizes. */
  public static Size product(List<Size> sizes) {
    return sizes.stream().reduce(ONE, Size::times);
  }

  /** Whether it depends on neither the lengths nor the batch. */
  public boolean isFixed() {
    return values.size() == 1 && !timesBatch;
  }

  /** The value of a fixed size. */
  public long value() {
    return values.getFirst();
  }

  /** The smallest value that it has. */
  public long least() {
    return values.stream().reduce(Math::min).orElseThrow();
  }

  /** The two sizes of which it was made as a product; else none. */
  public List<Size> factors() {
    return factors;
  }

  double[] byTrace() {
    return values.stream().mapToDouble(Long::doubleValue).toArray();
  }

  /** The product, of which at most one factor may hold the batch. */
  public Size times(Size other) {
    if (equals(ONE) || other.equals(ONE)) {
      return equals(ONE) ? other : this;
    }
    return new Size(
        combine(other, Math::multiplyExact), timesBatch || other.timesBatch, List.of(this, other));
  }

  /** The sum of sizes that do not hold the batch. */
  public Size plus(Size other) {
    return of(combine(other, Math::addExact));
  }

  /** The difference of sizes that do not hold the batch. */
  public Size minus(Size other) {
    return of(combine(other, Math::subtractExact));
  }

  private List<Long> combine(Size other, LongBinaryOperator operator) {
    int traces = Math.max(values.size(), other.values.size());
    return Streams.zip(repeated(traces), other.repeated(traces), operator::applyAsLong).toList();
  }

  private Stream<Long> repeated(int traces) {
    return IntStream.range(0, traces).mapToObj(trace -> values.get(trace % values.size()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Size size
        && timesBatch == size.timesBatch
        && values.equals(size.values);
  }

  @Override
  public int hashCode() {
    return Objects.hash(values, timesBatch);
  }
}
