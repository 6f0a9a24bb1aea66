package dev.argand.compiler.loop;

/** The operations on real numbers that a loop's body is made of. A condition is 1 or 0. */
public enum Operator {
  /** A fixed number. */
  CONSTANT(0),
  /** A number from memory. */
  LOAD(1),
  /** The smallest normal number of the working precision. */
  TINY(0),
  /** a + b. */
  ADD(1),
  /** a − b. */
  SUBTRACT(1),
  /** a · b. */
  MULTIPLY(1),
  /** a / b. */
  DIVIDE(1),
  /** a · b + c. */
  MULTIPLY_ADD(1),
  /** −a. */
  NEGATE(1),
  /** |a|. */
  ABS(1),
  /** √a. */
  SQRT(1),
  /** The larger of a and b; NaN if either is. */
  MAX(1),
  /** a &lt; b. */
  LESS(1),
  /** a ≤ b. */
  LESS_EQUAL(1),
  /** a = b. */
  EQUAL(1),
  /** a ≠ b. */
  NOT_EQUAL(1),
  /** Both conditions. */
  AND(1),
  /** Either condition. */
  OR(1),
  /** b where a holds, else c. */
  SELECT(1),
  /** a with the sign of b. */
  COPY_SIGN(4),
  /** The largest power of two that is at most a positive normal a. */
  BINADE(2),
  /** 1 / a for a power of two whose inverse is normal. */
  INVERSE_BINADE(2),
  /** log₂ a for a normal power of two. */
  EXPONENT(3),
  /** 2ᵃ for a whole a: 0 just below the normal range and infinite just above. */
  POWER_OF_TWO(3),
  /** The nearest whole number; the even one at a tie. */
  ROUND(8),
  /** eᵃ. */
  EXP(18),
  /** eᵃ − 1. */
  EXPM1(22),
  /** The natural logarithm. */
  LOG(30),
  /** log(1 + a). */
  LOG1P(36),
  /** The sine. */
  SIN(20),
  /** The cosine. */
  COS(20),
  /**
   * b, which is sin a by a short range reduction; or the exact sine where a is too large for it.
   */
  SIN_IF_LARGE(3),
  /** As {@link #SIN_IF_LARGE}, for the cosine. */
  COS_IF_LARGE(3),
  /** The hyperbolic tangent. */
  TANH(20),
  /** The angle of the point (b, a). */
  ATAN2(32),
  /** The error function. */
  ERF(44);

  private final int cost;

  Operator(int cost) {
    this.cost = cost;
  }

  /** Roughly how many machine operations it takes. */
  public int cost() {
    return cost;
  }

  /** The number of arguments. */
  public int arity() {
    return switch (this) {
      case CONSTANT, LOAD, TINY -> 0;
      case MULTIPLY_ADD, SELECT -> 3;
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MAX, COPY_SIGN, ATAN2, SIN_IF_LARGE, COS_IF_LARGE -> 2;
      default -> isCondition() ? 2 : 1;
    };
  }

  /** Whether the result is a condition. */
  public boolean isCondition() {
    return switch (this) {
      case LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, AND, OR -> true;
      default -> false;
    };
  }

  /** The reference value in double precision; arguments that it does not take are ignored. */
  public double apply(double a, double b, double c) {
    return switch (this) {
      case CONSTANT, LOAD -> throw new IllegalStateException(this + " computes nothing");
      case TINY -> Double.MIN_NORMAL;
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY, AND -> a * b;
      case DIVIDE -> a / b;
      case MULTIPLY_ADD -> a * b + c;
      case NEGATE -> -a;
      case ABS -> Math.abs(a);
      case SQRT -> Math.sqrt(a);
      case MAX, OR -> Math.max(a, b);
      case LESS -> a < b ? 1 : 0;
      case LESS_EQUAL -> a <= b ? 1 : 0;
      case EQUAL -> a == b ? 1 : 0;
      case NOT_EQUAL -> a != b ? 1 : 0;
      case SELECT -> a != 0 ? b : c;
      case COPY_SIGN -> Math.copySign(a, b);
      case BINADE -> Math.scalb(1.0, Math.getExponent(a));
      case INVERSE_BINADE -> 1 / a;
      case EXPONENT -> Math.getExponent(a);
      case POWER_OF_TWO -> Math.pow(2, a);
      case ROUND -> Math.rint(a);
      // StrictMath gives the same bits before and after just-in-time compilation.
      case EXP -> StrictMath.exp(a);
      case EXPM1 -> StrictMath.expm1(a);
      case LOG -> StrictMath.log(a);
      case LOG1P -> StrictMath.log1p(a);
      case SIN, SIN_IF_LARGE -> StrictMath.sin(a);
      case COS, COS_IF_LARGE -> StrictMath.cos(a);
      case TANH -> StrictMath.tanh(a);
      case ATAN2 -> StrictMath.atan2(a, b);
      case ERF -> erf(a);
    };
  }

  /** A series with no cancellation: 2x/√π · exp(−x²) · Σ (2x²)ⁿ / (2n + 1)!!. */
  private static double erf(double x) {
    if (Math.abs(x) > 6) {
      return Math.signum(x);
    }
    double square = x * x;
    double sum = 0;
    double term = 1;
    for (int n = 1; term > 1e-17 * sum; n++) {
      sum += term;
      term *= 2 * square / (2 * n + 1);
    }
    return Math.clamp(2 / Math.sqrt(Math.PI) * x * StrictMath.exp(-square) * sum, -1, 1);
  }
}
