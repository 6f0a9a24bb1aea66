package dev.argand.theory.exact;

import dev.argand.core.Complex;

/** A disc that is sure to hold a complex value: every operation adds its rounding to the radius. */
record Ball(double re, double im, double radius) {
  static final Ball UNKNOWN = new Ball(0, 0, Double.POSITIVE_INFINITY);
  static final Ball ZERO = new Ball(0, 0, 0);
  static final Ball ONE = new Ball(1, 0, 0);
  static final Ball PI = rounded(Math.PI, 0, 0);
  private static final double ROUNDING = 0x1p-49;

  static Ball at(Complex point) {
    return new Ball(point.re(), point.im(), 0);
  }

  static Ball around(Complex centre, double radius) {
    return rounded(centre.re(), centre.im(), radius);
  }

  static Ball of(Exact number) {
    return number.isZero() ? ZERO : around(number.nearest(), 0);
  }

  private static Ball rounded(double re, double im, double radius) {
    double total =
        radius * (1 + 0x1p-40) + (Math.abs(re) + Math.abs(im)) * ROUNDING + Double.MIN_NORMAL;
    return Double.isFinite(total) ? new Ball(re, im, total) : UNKNOWN;
  }

  Complex centre() {
    return new Complex(re, im);
  }

  boolean isKnown() {
    return Double.isFinite(radius);
  }

  boolean excludesZero() {
    return leastModulus() > 0;
  }

  /** The sign of the real part, or 0 if that is not sure. */
  int sign() {
    return Math.abs(re) > radius ? (int) Math.signum(re) : 0;
  }

  /** Whether the principal logarithm is continuous here. */
  boolean avoidsCut() {
    return excludesZero() && (re > 0 || Math.abs(im) > radius);
  }

  private double modulus() {
    double square = re * re + im * im;
    return square > 1e-290 && square < 1e290 ? Math.sqrt(square) : Math.hypot(re, im);
  }

  private double leastModulus() {
    return modulus() * (1 - ROUNDING) - radius;
  }

  Ball conj() {
    return new Ball(re, -im, radius);
  }

  Ball plus(Ball other) {
    return rounded(re + other.re, im + other.im, radius + other.radius);
  }

  Ball minus(Ball other) {
    return plus(new Ball(-other.re, -other.im, other.radius));
  }

  Ball times(double factor) {
    return times(new Ball(factor, 0, 0));
  }

  Ball times(Ball other) {
    return rounded(
        re * other.re - im * other.im,
        re * other.im + im * other.re,
        modulus() * other.radius + other.modulus() * radius + radius * other.radius);
  }

  Ball inverse() {
    double modulus = modulus();
    return excludesZero()
        ? rounded(
            re / modulus / modulus, -im / modulus / modulus, radius / modulus / leastModulus())
        : UNKNOWN;
  }

  Ball power(int exponent) {
    if (exponent <= 0) {
      return exponent == 0 ? ONE : power(-exponent).inverse();
    }
    return exponent % 2 == 1 ? times(power(exponent - 1)) : times(this).power(exponent / 2);
  }

  Ball exp() {
    double size = Math.exp(re);
    return rounded(
        size * Math.cos(im), size * Math.sin(im), (size + Double.MIN_NORMAL) * Math.expm1(radius));
  }

  /** The branch of the logarithm whose imaginary part is nearest to {@code angle}. */
  Ball log(double angle) {
    if (!excludesZero()) {
      return UNKNOWN;
    }
    double principal = Math.atan2(im, re);
    return rounded(
        Math.log(modulus()),
        principal + 2 * Math.PI * Math.rint((angle - principal) / (2 * Math.PI)),
        radius / leastModulus() + 4 * ROUNDING);
  }

  Ball erf() {
    if (Math.abs(re) - radius > 6 && Math.abs(im) + radius < 1) {
      return rounded(Math.signum(re), 0, 1e-15);
    }
    if (!(modulus() + radius < 7)) {
      return UNKNOWN;
    }
    // erf x = 2/√π · exp(−x²) · Σ x (2x²)ⁿ / (2n + 1)!!. The last terms more than halve each time.
    Ball square = times(this);
    Ball term = this;
    Ball sum = this;
    for (int n = 1; n <= 180; n++) {
      term = term.times(square).times(2.0 / (2 * n + 1));
      sum = sum.plus(term);
    }
    return sum.plus(rounded(0, 0, term.modulus() + term.radius))
        .times(square.times(-1).exp())
        .times(2 / Math.sqrt(Math.PI));
  }
}
