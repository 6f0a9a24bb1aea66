package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Operator;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Turns a formula into expressions for its real and imaginary parts. */
public final class FormulaLowering {
  private static final double MAX_WHOLE_POWER = 1L << 53;

  private final Map<Formula, ComplexExpr> done = new HashMap<>();

  private FormulaLowering() {}

  /** The value of a typed formula, given the value of each variable. */
  public static ComplexExpr lower(Formula formula, Map<String, ComplexExpr> variables) {
    FormulaLowering lowering = new FormulaLowering();
    for (Formula term : formula.terms()) {
      lowering.done.put(
          term,
          switch (term) {
            case Formula.Constant(double re, double im) ->
                new ComplexExpr(Expr.of(re), Expr.of(im));
            case Formula.Variable(String name) -> Objects.requireNonNull(variables.get(name), name);
            case Formula.Call call -> lowering.call(call);
          });
    }
    return lowering.value(formula);
  }

  private ComplexExpr value(Formula term) {
    return Objects.requireNonNull(done.get(term));
  }

  private ComplexExpr call(Formula.Call call) {
    ComplexExpr a = value(call.argument(0));
    ComplexExpr b = value(call.arguments().getLast());
    return switch (call.op()) {
      case ADD -> a.plus(b);
      case SUBTRACT -> a.minus(b);
      case MULTIPLY -> a.times(b);
      case DIVIDE -> ComplexMath.divide(a, b);
      case POWER -> power(call.argument(0), b);
      case NEGATE -> a.map(Expr::negate);
      case RE -> ComplexExpr.real(a.re());
      case IM -> ComplexExpr.real(a.im());
      case CONJ -> a.conj();
      case ABS -> ComplexExpr.real(ComplexMath.abs(a));
      case ARG -> ComplexExpr.real(ComplexMath.arg(a));
      case PHASE -> ComplexMath.phase(a);
      case SQRT -> isModulus(call.argument(0)) ? real(Operator.SQRT, a) : ComplexMath.sqrt(a);
      case EXP -> ComplexMath.exp(a);
      case LOG -> log(call.argument(0));
      case SIN -> ComplexMath.sinh(a.swap()).swap();
      case COS -> ComplexMath.cosh(a.swap()).conj();
      case TAN -> ComplexMath.tanh(a.swap()).swap();
      case SINH -> ComplexMath.sinh(a);
      case COSH -> ComplexMath.cosh(a);
      case TANH -> ComplexMath.tanh(a);
      case SIGMOID -> ComplexMath.sigmoid(a);
      case ARCSIN -> ComplexMath.arcsin(a);
      case ARCCOS -> ComplexMath.arccos(a);
      case ARCTAN -> ComplexMath.arctan(a);
      case ARCSINH -> ComplexMath.arcsinh(a);
      case ARCTANH -> ComplexMath.arctanh(a);
      case ERF -> real(Operator.ERF, a);
      case LOG1P -> real(Operator.LOG1P, a);
      case EXPM1 -> real(Operator.EXPM1, a);
      case ROUND -> real(Operator.ROUND, a);
      case FLOOR -> {
        Expr nearest = a.re().apply(Operator.ROUND);
        yield ComplexExpr.real(
            Expr.of(Operator.LESS, a.re(), nearest).select(nearest.minus(Expr.ONE), nearest));
      }
      case MAX -> ComplexExpr.real(max(a.re(), b.re()));
      case MIN -> ComplexExpr.real(min(a.re(), b.re()));
      case LESS -> real(Operator.LESS, a, b);
      case LESS_EQUAL -> real(Operator.LESS_EQUAL, a, b);
      case EQUAL -> real(Operator.EQUAL, a, b);
      case NOT_EQUAL -> real(Operator.NOT_EQUAL, a, b);
      case AND -> real(Operator.AND, a, b);
      case OR -> real(Operator.OR, a, b);
      case WHERE -> {
        ComplexExpr then = value(call.argument(1));
        yield new ComplexExpr(a.re().select(then.re(), b.re()), a.re().select(then.im(), b.im()));
      }
    };
  }

  private ComplexExpr log(Formula argument) {
    return isModulus(argument)
        ? real(Operator.LOG, value(argument))
        : ComplexMath.log(value(argument));
  }

  private ComplexExpr power(Formula base, ComplexExpr exponent) {
    double fixed =
        exponent.isReal() && exponent.re().isConstant() ? exponent.re().constant() : Double.NaN;
    if (fixed % 2 == 0 && fixed > 0 && fixed < MAX_WHOLE_POWER && isModulus(base)) {
      return ComplexMath.wholePower(
          ComplexExpr.real(ComplexMath.squaredModulus(value(base.arguments().getFirst()))),
          (long) fixed / 2);
    }
    if (fixed % 1 == 0 && Math.abs(fixed) < MAX_WHOLE_POWER) {
      return ComplexMath.wholePower(value(base), (long) fixed);
    }
    if (Math.abs(fixed) == 0.5 && isModulus(base)) {
      return ComplexMath.wholePower(real(Operator.SQRT, value(base)), (long) (2 * fixed));
    }
    return ComplexMath.power(log(base), exponent);
  }

  private static boolean isModulus(Formula formula) {
    return formula instanceof Formula.Call call && call.op() == Op.ABS;
  }

  /** Against a constant, a comparison is faster than the full maximum and still shows a NaN. */
  private static Expr max(Expr a, Expr b) {
    if (a.isConstant() != b.isConstant()) {
      return a.isConstant() ? Expr.of(Operator.LESS_EQUAL, b, a).select(a, b) : max(b, a);
    }
    return Expr.of(Operator.MAX, a, b);
  }

  private static Expr min(Expr a, Expr b) {
    if (a.isConstant() != b.isConstant()) {
      return a.isConstant() ? Expr.of(Operator.LESS_EQUAL, a, b).select(a, b) : min(b, a);
    }
    return max(a.negate(), b.negate()).negate();
  }

  private static ComplexExpr real(Operator operator, ComplexExpr a) {
    return ComplexExpr.real(a.re().apply(operator));
  }

  private static ComplexExpr real(Operator operator, ComplexExpr a, ComplexExpr b) {
    return ComplexExpr.real(Expr.of(operator, a.re(), b.re()));
  }
}
