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
  private record Scaled(Parts value, Expr scale) {
    static Scaled of(Parts z) {
      Expr scale =
          z.re().abs().times(0.25).plus(TINY).plus(z.im().abs().times(0.25)).apply(Operator.BINADE);
      return new Scaled(z.map(part -> part.times(scale.apply(Operator.INVERSE_BINADE))), scale);
    }

    Expr modulus() {
      return squaredModulus(value).apply(Operator.SQRT);
    }
  }

  static Expr squaredModulus(Parts z) {
    return z.re().times(z.re()).plus(z.im().times(z.im()));
  }

  static Expr abs(Parts z) {
    if (z.isReal()) {
      return z.re().abs();
    }
    Scaled scaled = Scaled.of(z);
    return scaled.modulus().times(scaled.scale);
  }

  static Parts phase(Parts z) {
    if (z.isReal()) {
      return Parts.real(z.re().above(0).select(ONE, z.re().below(0).select(Expr.of(-1), z.re())));
    }
    Scaled scaled = Scaled.of(z);
    // A scaled modulus is zero or far above the tiny number, which so only guards the origin.
    Expr inverse = ONE.over(scaled.modulus().plus(TINY));
    return scaled.value.map(part -> part.times(inverse));
  }

  static Expr arg(Parts z) {
    if (z.isReal()) {
      return z.re().below(0).select(Expr.of(Math.PI), ZERO);
    }
    // Adding zero turns a real part of −0 into +0, so that the origin has angle 0.
    return atan2(z.im(), Expr.of(Operator.ADD, z.re(), ZERO));
  }

  static Parts divide(Parts a, Parts b) {
    if (b.isReal()) {
      return a.map(part -> part.over(b.re()));
    }
    Scaled scaled = Scaled.of(b);
    Expr inverse = ONE.over(squaredModulus(scaled.value));
    return a.times(scaled.value.conj().map(part -> part.times(inverse)))
        .map(part -> part.times(scaled.scale.apply(Operator.INVERSE_BINADE)));
  }

  static Parts sqrt(Parts z) {
    Expr left = z.re().below(0);
    if (z.isReal()) {
      Expr root = z.re().abs().apply(Operator.SQRT);
      return new Parts(left.select(ZERO, root), left.select(root, ZERO));
    }
    Expr large = z.re().abs().times(0.5).plus(abs(z).times(0.5)).apply(Operator.SQRT);
    Expr small = z.im().abs().times(0.5).over(large.plus(TINY));
    return new Parts(left.select(small, large), left.select(large, small).withSignOf(z.im()));
  }

  static Parts exp(Parts z) {
    Expr size = z.re().apply(Operator.EXP);
    return new Parts(size.times(z.im().apply(Operator.COS)), timesSine(size, z.im()));
  }

  static Parts log(Parts z) {
    return new Parts(abs(z).apply(Operator.LOG), arg(z));
  }

  static Parts wholePower(Parts z, long exponent) {
    if (exponent < 0) {
      return wholePower(divide(Parts.ONE, z), -exponent);
    }
    if (exponent <= 1) {
      return exponent == 0 ? Parts.ONE : z;
    }
    Parts half = wholePower(z, exponent / 2);
    return exponent % 2 == 0 ? half.times(half) : half.times(half).times(z);
  }

  /** exp(exponent · logarithm), with 0⁰ = 1 and 0 to a power of positive real part 0. */
  static Parts power(Parts logarithm, Parts exponent) {
    Parts value = exp(exponent.times(logarithm));
    Expr origin = logarithm.re().is(Double.NEGATIVE_INFINITY);
    Expr atOrigin =
        exponent
            .re()
            .above(0)
            .select(ZERO, exponent.re().is(0).select(ONE, Expr.of(Double.POSITIVE_INFINITY)));
    return new Parts(origin.select(atOrigin, value.re()), origin.select(ZERO, value.im()));
  }

  static Parts sinh(Parts z) {
    return new Parts(
        z.re().isZero() ? ZERO : sinh(z.re()).times(z.im().apply(Operator.COS)),
        timesSine(cosh(z.re()), z.im()));
  }

  static Parts cosh(Parts z) {
    return new Parts(
        cosh(z.re()).times(z.im().apply(Operator.COS)), timesSine(sinh(z.re()), z.im()));
  }

  static Parts tanh(Parts z) {
    Expr t = z.re().apply(Operator.TANH);
    if (z.isReal()) {
      return Parts.real(t);
    }
    Expr sine = z.im().apply(Operator.SIN);
    Expr cosine = z.im().apply(Operator.COS);
    Expr damped = cosine.times(ONE.minus(t.times(t)));
    // Exactly 1 once t is ±1, so that the gradient is exactly 0 there.
    Expr denominator = t.times(t).plus(cosine.times(damped));
    return new Parts(t, sine.times(damped)).map(part -> part.over(denominator));
  }

  static Parts sigmoid(Parts z) {
    if (z.isReal()) {
      return Parts.real(ONE.over(z.re().negate().apply(Operator.EXP).plus(1)));
    }
    Expr left = z.re().below(0);
    Parts small = exp(z.map(part -> left.select(part, part.negate())));
    return divide(
        new Parts(left.select(small.re(), ONE), left.select(small.im(), ZERO)),
        small.plus(Parts.ONE));
  }

  /** Kahan's form, which keeps the side of each cut. */
  static Parts arcsin(Parts z) {
    Parts below = rootOfOneMinus(z);
    Parts above = sqrt(z.plus(Parts.ONE));
    return new Parts(
        atan2(z.re(), below.times(above).re()), arcsinh(below.conj().times(above).im()));
  }

  static Parts arccos(Parts z) {
    return new Parts(
        atan2(rootOfOneMinus(z).re(), sqrt(z.plus(Parts.ONE)).re()).times(2),
        arcsin(z).im().negate());
  }

  static Parts arcsinh(Parts z) {
    return z.isReal() ? Parts.real(arcsinh(z.re())) : arcsin(z.swap()).swap();
  }

  static Parts arctan(Parts z) {
    return z.isReal() ? Parts.real(atan2(z.re(), ONE)) : arctanh(z.swap()).swap();
  }

  static Parts arctanh(Parts z) {
    Expr x = z.re().abs();
    Expr gap = ONE.minus(x);
    Expr re =
        x.times(4).over(squaredModulus(new Parts(gap, z.im()))).apply(Operator.LOG1P).times(0.25);
    Expr im = atan2(z.im().times(2), gap.times(x.plus(1)).minus(z.im().times(z.im()))).times(0.5);
    return new Parts(re.withSignOf(z.re()), im);
  }

  private static Parts rootOfOneMinus(Parts z) {
    return sqrt(new Parts(ONE.minus(z.re()), z.im())).conj();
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
    return size.plus(size.times(size.over(abs(new Parts(ONE, size)).plus(1))))
        .apply(Operator.LOG1P)
        .withSignOf(x);
  }

  private static Expr atan2(Expr y, Expr x) {
    return Expr.of(Operator.ATAN2, y, x);
  }
}
