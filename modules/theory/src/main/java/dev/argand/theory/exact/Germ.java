package dev.argand.theory.exact;

import dev.argand.core.Complex;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The analytic function that a formula is near one point: each choice is frozen as it falls there,
 * and the conjugate of z becomes a second variable, so that it can be continued into ℂ².
 */
final class Germ {
  /** The steps that give a value and its conjugate; the same step for a real value. */
  private record Pair(int value, int conjugate) {
    boolean isReal() {
      return value == conjugate;
    }

    Pair conj() {
      return new Pair(conjugate, value);
    }

    Pair asReal() {
      return new Pair(value, value);
    }
  }

  private final NormalForm forms;
  private final Program program;
  private final Map<Formula, Pair> done = new HashMap<>();
  private final Pair zero;
  private final Pair one;
  private final Pair i;

  private Germ(NormalForm forms, Complex point) {
    this.forms = forms;
    this.program = new Program(point);
    this.zero = constant(Ball.ZERO);
    this.one = constant(Ball.ONE);
    this.i = constant(new Ball(0, 1, 0));
  }

  /** The germ at a point, if the formula is surely analytic there. */
  static Optional<Program> of(Formula formula, NormalForm forms, Complex point) {
    try {
      Germ germ = new Germ(forms, point);
      return Optional.of(germ.program.endingAt(germ.term(formula).value));
    } catch (TooHard _) {
      return Optional.empty();
    }
  }

  private Pair term(Formula formula) {
    Pair pair = done.get(formula);
    if (pair == null) {
      Poly form = forms.of(formula);
      Ball fixed =
          form.isConstant()
              ? form.asNumber().map(Ball::of).orElseGet(() -> form.at(Ball.ZERO))
              : Ball.UNKNOWN;
      if (fixed.isKnown()) {
        pair = constant(fixed);
      } else {
        pair =
            switch (formula) {
              case Formula.Call call -> call(call);
              case Formula.Variable _ -> new Pair(Program.Z, Program.Z_BAR);
              case Formula.Constant(double re, double im) ->
                  constant(Ball.around(new Complex(re, im), 0));
            };
      }
      pair = form.isReal() ? pair.asReal() : pair;
      done.put(formula, pair);
    }
    return pair;
  }

  private Pair call(Formula.Call call) {
    if (call.op() == Op.WHERE) {
      return term(call.argument(holds((Formula.Call) call.argument(0)) ? 1 : 2));
    }
    Pair a = term(call.argument(0));
    Pair b = term(call.arguments().getLast());
    return switch (call.op()) {
      case ADD -> plus(a, b);
      case SUBTRACT -> minus(a, b);
      case MULTIPLY -> times(a, b);
      case DIVIDE -> times(a, inverse(b));
      case POWER -> power(a, b, forms.number(call.argument(1)));
      case NEGATE -> times(a, -1);
      case RE -> re(a);
      case IM -> im(a);
      case CONJ -> a.conj();
      case ABS -> abs(a);
      case ARG -> a.equals(zero) ? zero : im(log(a));
      case PHASE -> a.isReal() ? constant(new Ball(sign(a), 0, 0)) : times(a, inverse(abs(a)));
      case SQRT -> sqrt(a);
      case LOG -> log(a);
      case LOG1P -> log(positive(plus(one, a)));
      case MAX -> sign(minus(a, b)) > 0 ? a : b;
      case MIN -> sign(minus(a, b)) < 0 ? a : b;
      default -> a.isReal() ? realFunction(call.op(), a).asReal() : function(call.op(), a);
    };
  }

  private Pair realFunction(Op op, Pair a) {
    if (op == Op.ARCSIN || op == Op.ARCCOS || op == Op.ARCTANH) {
      positive(minus(one, times(a, a))); // on a cut, the side depends on the sign of a zero
    }
    return function(op, a);
  }

  private Pair function(Op op, Pair a) {
    Pair minusI = i.conj();
    return switch (op) {
      case EXP -> exp(a);
      case EXPM1 -> minus(exp(a), one);
      case SINH -> times(minus(exp(a), exp(times(a, -1))), 0.5);
      case COSH -> times(plus(exp(a), exp(times(a, -1))), 0.5);
      case TANH -> minus(times(function(Op.SIGMOID, times(a, 2)), 2), one);
      case SIGMOID ->
          program.value(a.value).re() > 0
              ? inverse(plus(one, exp(times(a, -1))))
              : times(exp(a), inverse(plus(one, exp(a))));
      case SIN -> times(minusI, function(Op.SINH, times(i, a)));
      case COS -> function(Op.COSH, times(i, a));
      case TAN -> times(minusI, function(Op.TANH, times(i, a)));
      case ARCSINH -> log(plus(a, sqrt(plus(one, times(a, a)))));
      case ARCTANH -> times(minus(log(plus(one, a)), log(minus(one, a))), 0.5);
      case ARCSIN -> times(minusI, function(Op.ARCSINH, times(i, a)));
      case ARCCOS -> minus(times(constant(Ball.PI), 0.5), function(Op.ARCSIN, a));
      case ARCTAN -> times(minusI, function(Op.ARCTANH, times(i, a)));
      case ERF -> step(Op.ERF, a, a);
      default -> throw new TooHard();
    };
  }

  private boolean holds(Formula.Call condition) {
    if (condition.op() == Op.AND || condition.op() == Op.OR) {
      boolean first = holds((Formula.Call) condition.argument(0));
      return first == (condition.op() == Op.OR)
          ? first
          : holds((Formula.Call) condition.argument(1));
    }
    int sign = sign(minus(term(condition.argument(1)), term(condition.argument(0))));
    return switch (condition.op()) {
      case LESS -> sign > 0;
      case LESS_EQUAL -> sign >= 0;
      case EQUAL -> sign == 0;
      default -> sign != 0;
    };
  }

  /** The sign all around the point; 0 only for what is zero all around it. */
  private int sign(Pair real) {
    int sign = program.value(real.value).sign();
    TooHard.unless(sign != 0 || real.equals(zero));
    return sign;
  }

  private Pair positive(Pair real) {
    TooHard.unless(sign(real) > 0);
    return real;
  }

  private Pair constant(Ball value) {
    int step = program.constant(value);
    return new Pair(
        step, value.im() == 0 && value.radius() == 0 ? step : program.constant(value.conj()));
  }

  private Pair step(Op op, Pair a, Pair b) {
    return new Pair(program.step(op, a.value, b.value), program.step(op, a.conjugate, b.conjugate));
  }

  private Pair plus(Pair a, Pair b) {
    return a.equals(zero) ? b : b.equals(zero) ? a : step(Op.ADD, a, b);
  }

  private Pair minus(Pair a, Pair b) {
    return a.equals(b) ? zero : plus(a, times(b, -1));
  }

  private Pair times(Pair a, Pair b) {
    return a.equals(zero) || b.equals(zero) ? zero : step(Op.MULTIPLY, a, b);
  }

  private Pair times(Pair a, double factor) {
    return times(a, constant(new Ball(factor, 0, 0)));
  }

  private Pair inverse(Pair a) {
    return step(Op.DIVIDE, a, a);
  }

  private Pair exp(Pair a) {
    return step(Op.EXP, a, a);
  }

  private Pair re(Pair a) {
    return a.isReal() ? a : times(plus(a, a.conj()), 0.5);
  }

  private Pair im(Pair a) {
    return a.isReal() ? zero : times(times(minus(a, a.conj()), i), -0.5).asReal();
  }

  private Pair abs(Pair a) {
    return a.isReal() ? times(a, sign(a)) : sqrt(times(a, a.conj()));
  }

  private Pair sqrt(Pair a) {
    return a.equals(zero) ? zero : exp(times(log(a), 0.5));
  }

  private Pair log(Pair a) {
    if (a.isReal() && sign(a) < 0) {
      return plus(log(times(a, -1)), times(i, constant(Ball.PI).asReal()));
    }
    TooHard.unless(program.value(a.value).avoidsCut() && program.value(a.conjugate).avoidsCut());
    return step(Op.LOG, a, a);
  }

  private Pair power(Pair base, Pair exponent, Optional<Exact> number) {
    if (base.equals(zero) && number.filter(Exact::isPositive).isPresent()) {
      return zero;
    }
    return number.isPresent() && number.get().isWhole()
        ? power(base, number.get().floor())
        : exp(times(exponent, log(base)));
  }

  private Pair power(Pair base, int exponent) {
    if (exponent <= 0) {
      return exponent == 0 ? one : power(inverse(base), -exponent);
    }
    return exponent % 2 == 1
        ? times(base, power(base, exponent - 1))
        : power(times(base, base), exponent / 2);
  }
}
