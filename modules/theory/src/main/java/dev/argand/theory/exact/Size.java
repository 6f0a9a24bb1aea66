package dev.argand.theory.exact;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is sure about how large a function is.
 *
 * @param re the range of its real part
 * @param im the range of its imaginary part
 * @param above upper bounds on its modulus, each valid alone
 * @param below a lower bound on its modulus
 * @param logDegree the degree of growth of log(1 + modulus)
 */
record Size(Range re, Range im, List<Bound> above, @Nullable Bound below, double logDegree) {
  static final double INFINITE = Double.POSITIVE_INFINITY;
  static final Size ONE = within(Range.of(1), Range.ZERO);
  static final Size I = within(Range.ZERO, Range.of(1));

  /** A logarithm is smaller than any power, so any small one stands for it. */
  private static final double SLIGHT = 0x1p-20;

  private static final int MAX_BOUNDS = 8;

  Size {
    List<Bound> candidates = new ArrayList<>(above);
    if (re.isFinite() && im.isFinite()) {
      candidates.add(Bound.CONSTANT);
    }
    above = best(candidates);
    if (re.excludesZero() || im.excludesZero()) {
      below = larger(below, Bound.CONSTANT);
    }
    if (above.stream().anyMatch(bound -> bound.degree() < INFINITE)) {
      logDegree = SLIGHT;
    }
  }

  static Size within(Range re, Range im) {
    return new Size(re, im, List.of(), null, INFINITE);
  }

  private static List<Bound> best(List<Bound> bounds) {
    List<Bound> distinct = bounds.stream().distinct().toList();
    return distinct.stream()
        .filter(bound ->
            distinct.stream().noneMatch(other -> !other.equals(bound) && other.isWithin(bound)))
        .sorted(Comparator.comparing(bound -> !bound.isLocallyBounded()))
        .limit(MAX_BOUNDS)
        .toList();
  }

  private static @Nullable Bound larger(@Nullable Bound a, @Nullable Bound b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    if (a.gauges().isEmpty() != b.gauges().isEmpty()) {
      return a.gauges().isEmpty() ? a : b;
    }
    return a.degree() >= b.degree() ? a : b;
  }

  /** The degree of growth, which may be infinite; empty unless it is surely locally bounded. */
  OptionalDouble degree() {
    return above.stream().filter(Bound::isLocallyBounded).mapToDouble(Bound::degree).min();
  }

  boolean isReal() {
    return im.isZero();
  }

  boolean isNonnegative() {
    return isReal() && re.low() >= 0;
  }

  boolean avoidsZero() {
    return below != null && below.gauges().isEmpty();
  }

  private boolean isZero() {
    return re.isZero() && im.isZero();
  }

  Size meet(Range real, Range imaginary) {
    return new Size(re.meet(real), im.meet(imaginary), above, below, logDegree);
  }

  Size atMost(List<Bound> bounds) {
    return new Size(
        re, im, Stream.concat(above.stream(), bounds.stream()).toList(), below, logDegree);
  }

  Size atLeast(@Nullable Bound bound) {
    return new Size(re, im, above, larger(below, bound), logDegree);
  }

  /** A value with other ranges that is at most a multiple of this one. */
  Size shrunk(Range real, Range imaginary) {
    return new Size(real, imaginary, above, null, logDegree);
  }

  Size conj() {
    return shrunk(re, im.negate()).atLeast(below);
  }

  Size negate() {
    return shrunk(re.negate(), im.negate()).atLeast(below);
  }

  Size abs() {
    Range modulus = isReal() ? re.abs() : re.square().plus(im.square()).monotone(Math::sqrt);
    return shrunk(modulus.meet(Range.NONNEGATIVE), Range.ZERO).atLeast(below);
  }

  private List<Bound> pairs(Size other, BinaryOperator<Bound> rule) {
    return above.stream().flatMap(a -> other.above.stream().map(b -> rule.apply(a, b))).toList();
  }

  /** A value with the given ranges that is at most a multiple of the larger of the two. */
  private Size besides(Size other, Range real, Range imaginary) {
    List<Bound> bounds = isZero() ? other.above : other.isZero() ? above : pairs(other, Bound::max);
    return new Size(real, imaginary, bounds, null, Math.max(logDegree, other.logDegree));
  }

  Size plus(Size other) {
    Size sum = besides(other, re.plus(other.re), im.plus(other.im));
    boolean alike =
        (isNonnegative() && other.isNonnegative())
            || (negate().isNonnegative() && other.negate().isNonnegative());
    return alike ? sum.atLeast(below).atLeast(other.below) : sum;
  }

  Size max(Size other) {
    return besides(other, re.max(other.re), Range.ZERO)
        .atLeast(isNonnegative() ? below : null)
        .atLeast(other.isNonnegative() ? other.below : null)
        .atLeast(smaller(other));
  }

  /** A value that is this one in some places and the other elsewhere. */
  Size or(Size other) {
    return besides(other, re.join(other.re), im.join(other.im)).atLeast(smaller(other));
  }

  private @Nullable Bound smaller(Size other) {
    return below == null || other.below == null ? null : below.min(other.below);
  }

  Size times(Size other) {
    return new Size(
        re.times(other.re).plus(im.times(other.im).negate()),
        re.times(other.im).plus(im.times(other.re)),
        pairs(other, Bound::times),
        below == null || other.below == null ? null : below.times(other.below),
        Math.max(logDegree, other.logDegree));
  }

  /** The inverse of a value that has a lower bound. */
  Size inverse() {
    Range modulus = abs().re.reciprocal();
    Range limit = Range.within(modulus.high());
    return new Size(
        isReal() ? re.reciprocal() : limit.signedAs(re),
        limit.signedAs(im.negate()),
        below == null ? List.of() : List.of(below.power(-1)),
        above.stream()
            .filter(Bound::isLocallyBounded)
            .findFirst()
            .map(b -> Bound.of(-b.degree()))
            .orElse(null),
        INFINITE);
  }

  /** The modulus to a positive power. */
  Size modulusTo(Range exponent) {
    Range modulus = abs().re;
    Range power =
        modulus
            .monotone(x -> Math.pow(x, exponent.low()))
            .join(modulus.monotone(x -> Math.pow(x, exponent.high())));
    double nearest = exponent.low() / 2 + exponent.high() / 2;
    return new Size(
        power.meet(Range.NONNEGATIVE),
        Range.ZERO,
        above.stream().map(bound -> bound.power(nearest)).toList(),
        below == null ? null : below.power(nearest),
        logDegree);
  }

  /** A value of this modulus and any phase. */
  Size turned() {
    Range limit = Range.within(abs().re.high());
    return shrunk(limit, limit).atLeast(below);
  }

  Size exp() {
    double growth = degree().orElse(INFINITE) <= 0 ? 0 : INFINITE;
    Size modulus =
        new Size(
            re.monotone(Math::exp).meet(Range.NONNEGATIVE),
            Range.ZERO,
            degree().isPresent() ? List.of(Bound.of(growth)) : List.of(),
            degree().isPresent() ? Bound.of(-growth) : null,
            Math.max(SLIGHT, degree().orElse(INFINITE)));
    return isReal() ? modulus : modulus.turned();
  }

  /** The logarithm of a value that has a lower bound. */
  Size log() {
    List<Bound> bounds = new ArrayList<>();
    if (below != null) {
      Bound inverse = below.power(-1);
      double degree = Math.max(logDegree, inverse.degree() < INFINITE ? SLIGHT : INFINITE);
      for (Bound bound : above) {
        Bound blowUp = new Bound(bound.max(inverse).max(Bound.CONSTANT).gauges(), 0);
        bounds.add(blowUp.power(SLIGHT).times(Bound.of(degree)));
      }
    }
    Range modulus = abs().re;
    Range real = modulus.monotone(Math::log).signedAs(modulus.plus(Range.of(-1)));
    return new Size(
        real,
        isNonnegative() ? Range.ZERO : Range.within(Math.nextUp(Math.PI)),
        bounds,
        null,
        INFINITE);
  }

  /** An increasing real function that is 0 at 0 and at most a multiple of its argument. */
  Size squashed(DoubleUnaryOperator function) {
    return shrunk(re.monotone(function).signedAs(re), Range.ZERO);
  }

  /** The bounds of a locally bounded function of this value that has a simple zero at 0. */
  List<Bound> vanishingLike(Size result) {
    double growth = Math.max(0, result.degree().orElse(INFINITE));
    return result.degree().isEmpty()
        ? List.of()
        : above.stream().map(bound -> bound.times(Bound.of(growth))).toList();
  }
}
