package dev.argand.theory.exact;

import java.util.function.DoubleUnaryOperator;

/** A closed interval that is sure to hold a real value: every operation rounds outward. */
record Range(double low, double high) {
  static final Range ALL = new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  static final Range NONNEGATIVE = new Range(0, Double.POSITIVE_INFINITY);
  static final Range UNIT = new Range(-1, 1);
  static final Range ZERO = of(0);

  Range {
    low = Double.isNaN(low) ? Double.NEGATIVE_INFINITY : Math.min(low, Double.MAX_VALUE) + 0.0;
    high = Double.isNaN(high) ? Double.POSITIVE_INFINITY : Math.max(high, -Double.MAX_VALUE) + 0.0;
  }

  static Range of(double value) {
    return new Range(value, value);
  }

  static Range within(double limit) {
    return new Range(-limit, limit);
  }

  boolean isZero() {
    return low == 0 && high == 0;
  }

  boolean isFinite() {
    return Double.isFinite(low) && Double.isFinite(high);
  }

  boolean hasAnEnd() {
    return Double.isFinite(low) || Double.isFinite(high);
  }

  boolean excludesZero() {
    return low > 0 || high < 0;
  }

  Range meet(Range other) {
    // An empty meet belongs to a branch that is never taken, where any range is right.
    return low > other.high || high < other.low
        ? other
        : new Range(Math.max(low, other.low), Math.min(high, other.high));
  }

  Range join(Range other) {
    return new Range(Math.min(low, other.low), Math.max(high, other.high));
  }

  Range max(Range other) {
    return new Range(Math.max(low, other.low), Math.max(high, other.high));
  }

  Range negate() {
    return new Range(-high, -low);
  }

  Range abs() {
    return new Range(Math.max(0, Math.max(low, -high)), Math.max(-low, high));
  }

  Range plus(Range other) {
    return new Range(sum(low, other.low).low, sum(high, other.high).high);
  }

  Range times(Range other) {
    return product(low, other.low)
        .join(product(low, other.high))
        .join(product(high, other.low))
        .join(product(high, other.high));
  }

  Range square() {
    return abs().times(abs());
  }

  Range reciprocal() {
    if (low >= 0) {
      return around(1 / high).join(around(1 / low)).meet(NONNEGATIVE);
    }
    return high <= 0 ? negate().reciprocal().negate() : ALL;
  }

  /** The image under a monotone library function, which is right to a few units of rounding. */
  Range monotone(DoubleUnaryOperator function) {
    return around(function.applyAsDouble(low)).join(around(function.applyAsDouble(high)));
  }

  /** This range without the signs that {@code other} lacks. */
  Range signedAs(Range other) {
    return new Range(
        other.low >= 0 ? Math.max(0, low) : low, other.high <= 0 ? Math.min(0, high) : high);
  }

  private static Range around(double value) {
    double slack = Double.isInfinite(value) ? 0 : 8 * Math.ulp(value);
    return new Range(value - slack, value + slack);
  }

  private static Range sum(double a, double b) {
    double sum = a + b;
    return sum - a == b && sum - b == a ? of(sum) : around(sum);
  }

  private static Range product(double a, double b) {
    if (a == 0 || b == 0) {
      return ZERO;
    }
    double product = a * b;
    return Math.abs(product) > 1e-200 && Math.fma(a, b, -product) == 0
        ? of(product)
        : around(product).signedAs(of(Math.signum(a) * Math.signum(b)));
  }
}
