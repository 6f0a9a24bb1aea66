package dev.argand.core.formula;

import java.util.Locale;

/** The operations in a {@link Formula}. Functions take their principal branch. */
public enum Op {
  /** a + b. */
  ADD("+"),
  /** a − b. */
  SUBTRACT("-"),
  /** a · b. */
  MULTIPLY("*"),
  /** a / b. */
  DIVIDE("/"),
  /** a to the power b. */
  POWER("^"),
  /** a &lt; b, of real values. */
  LESS("<"),
  /** a ≤ b, of real values. */
  LESS_EQUAL("<="),
  /** a = b, of real values. */
  EQUAL("=="),
  /** a ≠ b, of real values. */
  NOT_EQUAL("!="),
  /** Both conditions. */
  AND("and"),
  /** Either condition. */
  OR("or"),
  /** −a. */
  NEGATE(1),
  /** The real part. */
  RE(1),
  /** The imaginary part. */
  IM(1),
  /** The conjugate. */
  CONJ(1),
  /** The modulus, with gradient 0 at 0. */
  ABS(1),
  /** The argument in [−π, π]; 0 at 0. */
  ARG(1),
  /** z / |z|; 0 at 0. */
  PHASE(1),
  /** The square root. */
  SQRT(1),
  /** The exponential. */
  EXP(1),
  /** The natural logarithm. */
  LOG(1),
  /** The sine. */
  SIN(1),
  /** The cosine. */
  COS(1),
  /** The tangent. */
  TAN(1),
  /** The hyperbolic sine. */
  SINH(1),
  /** The hyperbolic cosine. */
  COSH(1),
  /** The hyperbolic tangent. */
  TANH(1),
  /** 1 / (1 + exp(−z)). */
  SIGMOID(1),
  /** The inverse sine. */
  ARCSIN(1),
  /** The inverse cosine. */
  ARCCOS(1),
  /** The inverse tangent. */
  ARCTAN(1),
  /** The inverse hyperbolic sine. */
  ARCSINH(1),
  /** The inverse hyperbolic tangent. */
  ARCTANH(1),
  /** The error function of a real value. */
  ERF(1),
  /** log(1 + x) of a real value; not a number below −1. */
  LOG1P(1),
  /** exp(x) − 1 of a real value. */
  EXPM1(1),
  /** The largest whole number that is at most a real value, with gradient 0. */
  FLOOR(1),
  /** The whole number nearest to a real value, the even one at a tie, with gradient 0. */
  ROUND(1),
  /** The larger of two real values; at a tie the first has the gradient. */
  MAX(2),
  /** The smaller of two real values; at a tie the first has the gradient. */
  MIN(2),
  /** The second argument where the first, a condition, holds; else the third. */
  WHERE(3);

  private final String spelling;
  private final int arity;
  private final boolean infix;

  Op(String symbol) {
    this.spelling = symbol;
    this.arity = 2;
    this.infix = true;
  }

  Op(int arity) {
    this.spelling = name().toLowerCase(Locale.ROOT);
    this.arity = arity;
    this.infix = false;
  }

  /** The symbol or function name in a formula's text. */
  public String spelling() {
    return spelling;
  }

  /** The number of arguments. */
  public int arity() {
    return arity;
  }

  /** Whether the result is true or false rather than a number. */
  public boolean isCondition() {
    return switch (this) {
      case LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, AND, OR -> true;
      default -> false;
    };
  }

  boolean isInfix() {
    return infix;
  }
}
