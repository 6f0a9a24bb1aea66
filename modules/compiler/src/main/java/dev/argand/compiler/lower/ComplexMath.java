package dev.argand.compiler.lower;

import static dev.argand.compiler.loop.Expr.ONE;
import static dev.argand.compiler.loop.Expr.ZERO;

import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Operator;

/** Complex functions in real operations, arranged so that no step overflows before the result. */
final class ComplexMath {
  private static final Expr TINY = Expr.of(Operator.TINY);

  private ComplexMath() {}

  /** A value divided by a power of two, so that its parts can be squared. */
  private record Scaled(ComplexExpr value, Expr scale) {
    static Scaled of(ComplexExpr z) {
      Expr scale =
          z.re().abs().times(0.25).plus(TINY).plus(z.im().abs().times(0.25)).apply(Operator.BINADE);
      return new Scaled(z.map(part -> part.times(scale.apply(Operator.INVERSE_BINADE))), scale);
    }

    Expr modulus() {
      return squaredModulus(value).apply(Operator.SQRT);
    }
  }

  static Expr squaredModulus(ComplexExpr z) {
    return z.re().times(z.re()).plus(z.im().times(z.im()));
  }

  static Expr abs(ComplexExpr z) {
    if (z.isReal()) {
      return z.re().abs();
    }
    Scaled scaled = Scaled.of(z);
    return scaled.modulus().times(scaled.scale);
  }

  static ComplexExpr phase(ComplexExpr z) {
    if (z.isReal()) {
      return ComplexExpr.real(
          z.re().above(0).select(ONE, z.re().below(0).select(Expr.of(-1), z.re())));
    }
    Scaled scaled = Scaled.of(z);
    // A scaled modulus is zero or far above the tiny number, which so only guards the origin.
    Expr inverse = ONE.over(scaled.modulus().plus(TINY));
    return scaled.value.map(part -> part.times(inverse));
  }

  static Expr arg(ComplexExpr z) {
    if (z.isReal()) {
      return z.re().below(0).select(Expr.of(Math.PI), ZERO);
    }
    // Adding zero turns a real part of −0 into +0, so that the origin has angle 0.
    return atan2(z.im(), Expr.of(Operator.ADD, z.re(), ZERO));
  }

  static ComplexExpr divide(ComplexExpr a, ComplexExpr b) {
    if (b.isReal()) {
      return a.map(part -> part.over(b.re()));
    }
    Scaled scaled = Scaled.of(b);
    Expr inverse = ONE.over(squaredModulus(scaled.value));
    return a.times(scaled.value.conj().map(part -> part.times(inverse)))
        .map(part -> part.times(scaled.scale.apply(Operator.INVERSE_BINADE)));
  }

  static ComplexExpr sqrt(ComplexExpr z) {
    Expr left = z.re().below(0);
    if (z.isReal()) {
      Expr root = z.re().abs().apply(Operator.SQRT);
      return new ComplexExpr(left.select(ZERO, root), left.select(root, ZERO));
    }
    Expr large = z.re().abs().times(0.5).plus(abs(z).times(0.5)).apply(Operator.SQRT);
    Expr small = z.im().abs().times(0.5).over(large.plus(TINY));
    return new ComplexExpr(left.select(small, large), left.select(large, small).withSignOf(z.im()));
  }

  static ComplexExpr exp(ComplexExpr z) {
    Expr size = z.re().apply(Operator.EXP);
    return new ComplexExpr(size.times(z.im().apply(Operator.COS)), timesSine(size, z.im()));
  }

  static ComplexExpr log(ComplexExpr z) {
    return new ComplexExpr(abs(z).apply(Operator.LOG), arg(z));
  }

  static ComplexExpr wholePower(ComplexExpr z, long exponent) {
    if (exponent < 0) {
      return wholePower(divide(ComplexExpr.ONE, z), -exponent);
    }
    if (exponent <= 1) {
      return exponent == 0 ? ComplexExpr.ONE : z;
    }
    ComplexExpr half = wholePower(z, exponent / 2);
    return exponent % 2 == 0 ? half.times(half) : half.times(half).times(z);
  }

  /** exp(exponent · logarithm), with 0⁰ = 1 and 0 to a power of positive real part 0. */
  static ComplexExpr power(ComplexExpr logarithm, ComplexExpr exponent) {
    ComplexExpr value = exp(exponent.times(logarithm));
    Expr origin = logarithm.re().is(Double.NEGATIVE_INFINITY);
    Expr atOrigin =
        exponent
            .re()
            .above(0)
            .select(ZERO, exponent.re().is(0).select(ONE, Expr.of(Double.POSITIVE_INFINITY)));
    return new ComplexExpr(origin.select(atOrigin, value.re()), origin.select(ZERO, value.im()));
  }

  static ComplexExpr sinh(ComplexExpr z) {
    return new ComplexExpr(
        z.re().isZero() ? ZERO : sinh(z.re()).times(z.im().apply(Operator.COS)),
        timesSine(cosh(z.re()), z.im()));
  }

  static ComplexExpr cosh(ComplexExpr z) {
    return new ComplexExpr(
        cosh(z.re()).times(z.im().apply(Operator.COS)), timesSine(sinh(z.re()), z.im()));
  }

  static ComplexExpr tanh(ComplexExpr z) {
    Expr t = z.re().apply(Operator.TANH);
    if (z.isReal()) {
      return ComplexExpr.real(t);
    }
    Expr sine = z.im().apply(Operator.SIN);
    Expr cosine = z.im().apply(Operator.COS);
    Expr damped = cosine.times(ONE.minus(t.times(t)));
    // Exactly 1 once t is ±1, so that the gradient is exactly 0 there.
    Expr denominator = t.times(t).plus(cosine.times(damped));
    return new ComplexExpr(t, sine.times(damped)).map(part -> part.over(denominator));
  }

  static ComplexExpr sigmoid(ComplexExpr z) {
    if (z.isReal()) {
      return ComplexExpr.real(ONE.over(z.re().negate().apply(Operator.EXP).plus(1)));
    }
    Expr left = z.re().below(0);
    ComplexExpr small = exp(z.map(part -> left.select(part, part.negate())));
    return divide(
        new ComplexExpr(left.select(small.re(), ONE), left.select(small.im(), ZERO)),
        small.plus(ComplexExpr.ONE));
  }

  /** Kahan's form, which keeps the side of each cut. */
  static ComplexExpr arcsin(ComplexExpr z) {
    ComplexExpr below = rootOfOneMinus(z);
    ComplexExpr above = sqrt(z.plus(ComplexExpr.ONE));
    return new ComplexExpr(
        atan2(z.re(), below.times(above).re()), arcsinh(below.conj().times(above).im()));
  }

  static ComplexExpr arccos(ComplexExpr z) {
    return new ComplexExpr(
        atan2(rootOfOneMinus(z).re(), sqrt(z.plus(ComplexExpr.ONE)).re()).times(2),
        arcsin(z).im().negate());
  }

  static ComplexExpr arcsinh(ComplexExpr z) {
    return z.isReal() ? ComplexExpr.real(arcsinh(z.re())) : arcsin(z.swap()).swap();
  }

  static ComplexExpr arctan(ComplexExpr z) {
    return z.isReal() ? ComplexExpr.real(atan2(z.re(), ONE)) : arctanh(z.swap()).swap();
  }

  static ComplexExpr arctanh(ComplexExpr z) {
    Expr x = z.re().abs();
    Expr gap = ONE.minus(x);
    Expr re =
        x.times(4)
            .over(squaredModulus(new ComplexExpr(gap, z.im())))
            .apply(Operator.LOG1P)
            .times(0.25);
    Expr im = atan2(z.im().times(2), gap.times(x.plus(1)).minus(z.im().times(z.im()))).times(0.5);
    return new ComplexExpr(re.withSignOf(z.re()), im);
  }

  private static ComplexExpr rootOfOneMinus(ComplexExpr z) {
    return sqrt(new ComplexExpr(ONE.minus(z.re()), z.im())).conj();
  }

  /** size · sin(angle), which stays zero on the real axis even where the size overflows. */
  private static Expr timesSine(Expr size, Expr angle) {
    Expr product = size.times(angle.apply(Operator.SIN));
    return size.isConstant() || angle.isZero() ? product : angle.is(0).select(angle, product);
  }

  private static Expr sinh(Expr x) {
    Expr grown = x.abs().apply(Operator.EXPM1);
    return grown.times(ONE.over(grown.plus(1)).times(0.5).plus(0.5)).withSignOf(x);
  }

  private static Expr cosh(Expr x) {
    Expr grown = x.abs().apply(Operator.EXPM1).plus(1);
    return grown.plus(ONE.over(grown)).times(0.5);
  }

  private static Expr arcsinh(Expr x) {
    Expr size = x.abs();
    return size.plus(size.times(size.over(abs(new ComplexExpr(ONE, size)).plus(1))))
        .apply(Operator.LOG1P)
        .withSignOf(x);
  }

  private static Expr atan2(Expr y, Expr x) {
    return Expr.of(Operator.ATAN2, y, x);
  }
}
