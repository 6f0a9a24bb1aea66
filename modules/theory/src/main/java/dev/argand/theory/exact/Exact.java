package dev.argand.theory.exact;

import dev.argand.core.Complex;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** The number (re + i im) / denominator, in lowest terms. */
record Exact(BigInteger re, BigInteger im, BigInteger denominator) {
  private static final int MAX_BITS = 4096;
  static final Exact ZERO = of(0, 0);
  static final Exact ONE = of(1, 0);
  static final Exact HALF = of(0.5, 0);
  static final Exact I = of(0, 1);

  Exact {
    BigInteger common = re.gcd(im).gcd(denominator);
    re = re.divide(common);
    im = im.divide(common);
    denominator = denominator.divide(common);
    TooHard.unless(re.bitLength() + im.bitLength() + denominator.bitLength() < MAX_BITS);
  }

  /** The decimal that the user typed, so that 3 · 0.1 is 0.3. */
  static Exact of(double re, double im) {
    TooHard.unless(Double.isFinite(re) && Double.isFinite(im));
    BigDecimal x = BigDecimal.valueOf(re);
    BigDecimal y = BigDecimal.valueOf(im);
    int scale = Math.max(0, Math.max(x.scale(), y.scale()));
    return new Exact(
        x.setScale(scale).unscaledValue(),
        y.setScale(scale).unscaledValue(),
        BigInteger.TEN.pow(scale));
  }

  static Exact of(BigInteger whole) {
    return new Exact(whole, BigInteger.ZERO, BigInteger.ONE);
  }

  Exact plus(Exact other) {
    return new Exact(
        re.multiply(other.denominator).add(other.re.multiply(denominator)),
        im.multiply(other.denominator).add(other.im.multiply(denominator)),
        denominator.multiply(other.denominator));
  }

  Exact times(Exact other) {
    return new Exact(
        re.multiply(other.re).subtract(im.multiply(other.im)),
        re.multiply(other.im).add(im.multiply(other.re)),
        denominator.multiply(other.denominator));
  }

  Exact negate() {
    return new Exact(re.negate(), im.negate(), denominator);
  }

  Exact conj() {
    return new Exact(re, im.negate(), denominator);
  }

  Exact inverse() {
    TooHard.unless(!isZero());
    return new Exact(
        re.multiply(denominator), im.negate().multiply(denominator), re.pow(2).add(im.pow(2)));
  }

  /** A positive number that scales as the modulus does. */
  Exact magnitude() {
    return new Exact(re.abs().max(im.abs()), BigInteger.ZERO, denominator);
  }

  /** The largest whole number up to the real part. */
  int floor() {
    BigInteger floor =
        new BigDecimal(re)
            .divide(new BigDecimal(denominator), 0, RoundingMode.FLOOR)
            .toBigInteger();
    TooHard.unless(floor.bitLength() < Integer.SIZE - 1);
    return floor.intValue();
  }

  boolean isZero() {
    return re.signum() == 0 && isReal();
  }

  boolean isReal() {
    return im.signum() == 0;
  }

  boolean isPositive() {
    return isReal() && re.signum() > 0;
  }

  boolean isWhole() {
    return isReal() && denominator.equals(BigInteger.ONE);
  }

  Complex nearest() {
    return new Complex(quotient(re), quotient(im));
  }

  /** The narrowest range of doubles around the real part. */
  Range realRange() {
    double nearest = quotient(re);
    boolean exact =
        Double.isFinite(nearest)
            && new BigDecimal(nearest)
                    .multiply(new BigDecimal(denominator))
                    .compareTo(new BigDecimal(re))
                == 0;
    return exact ? Range.of(nearest) : new Range(Math.nextDown(nearest), Math.nextUp(nearest));
  }

  private double quotient(BigInteger part) {
    return part.bitLength() < 53 && denominator.bitLength() < 53
        ? part.doubleValue() / denominator.doubleValue()
        : new BigDecimal(part)
            .divide(new BigDecimal(denominator), MathContext.DECIMAL128)
            .doubleValue();
  }
}
