package dev.argand.theory.exact;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings formulas in z to normal form. What it cannot take apart becomes an atom. */
final class NormalForm {
  private static final Map<Op, Op> UNDOES =
      Map.of(
          Op.SIN, Op.ARCSIN,
          Op.COS, Op.ARCCOS,
          Op.TAN, Op.ARCTAN,
          Op.SINH, Op.ARCSINH,
          Op.TANH, Op.ARCTANH);
  private static final int MAX_TERMS_IN_ALL = 15_000;

  /** The switches taken to be zero; null if functions that jump are left as atoms. */
  private final @Nullable Set<Poly> vanishing;

  private final Set<Poly> switches = new LinkedHashSet<>();
  private final Map<Formula, Poly> done = new HashMap<>();
  private final Set<Poly> nonnegative = new HashSet<>();
  private int termsInAll;

  private NormalForm(@Nullable Set<Poly> vanishing) {
    this.vanishing = vanishing;
  }

  /** Forms that equal their formula wherever it is defined. */
  static NormalForm pointwise() {
    return new NormalForm(null);
  }

  /**
   * Forms that equal their formula where, of all {@link #switches}, just the given ones are zero.
   * With none given, that is almost everywhere.
   */
  static NormalForm where(Set<Poly> vanishing) {
    return new NormalForm(vanishing);
  }

  /** The values met so far at whose zeros a formula may jump. */
  Set<Poly> switches() {
    return switches;
  }

  Poly of(Formula formula) {
    Poly form = done.get(formula);
    if (form == null) {
      try {
        TooHard.unless(termsInAll < MAX_TERMS_IN_ALL);
        form = Fractions.cancel(derive(formula));
        termsInAll += form.terms().size();
      } catch (TooHard _) {
        termsInAll += MAX_TERMS_IN_ALL / 50;
        form = Poly.of(new Atom.Opaque(formula, isTypedReal(formula), false));
      }
      done.put(formula, form);
    }
    return form;
  }

  /** The value of a formula that is a rational number, whatever z is. */
  Optional<Exact> number(Formula formula) {
    return of(formula).asNumber();
  }

  private static boolean isTypedReal(Formula formula) {
    try {
      return formula.domain(Map.of("z", Domain.COMPLEX)) == Domain.REAL;
    } catch (ArgandException _) {
      return false; // it is well typed only under the condition of a 'where' around it
    }
  }

  private Poly derive(Formula formula) {
    return switch (formula) {
      case Formula.Constant(double re, double im) when Math.abs(re) == Math.PI && im == 0 ->
          Poly.of(Symbol.PI).times(Exact.of(Math.signum(re), 0));
      case Formula.Constant(double re, double im) -> Poly.of(Exact.of(re, im));
      case Formula.Variable _ -> Poly.of(Symbol.Z);
      case Formula.Call call when call.op() == Op.WHERE -> where(call);
      case Formula.Call call
          when call.argument(0) instanceof Formula.Call inner
              && UNDOES.get(call.op()) == inner.op() ->
          of(inner.argument(0));
      case Formula.Call call -> call(call, of(call.argument(0)), of(call.arguments().getLast()));
    };
  }

  private Poly call(Formula.Call call, Poly a, Poly b) {
    return switch (call.op()) {
      case ADD -> a.plus(b);
      case SUBTRACT -> a.minus(b);
      case MULTIPLY -> a.times(b);
      case DIVIDE -> a.times(thin(b).reciprocal());
      case POWER -> power(call.argument(0), a, b);
      case SQRT -> power(call.argument(0), a, Poly.of(Exact.HALF));
      case NEGATE -> a.negate();
      case RE -> a.plus(a.conj()).times(Exact.HALF);
      case IM -> a.minus(a.conj()).times(Exact.of(0, -0.5));
      case CONJ -> a.conj();
      case ABS -> abs(call.argument(0));
      case ARG -> isZeroHere(a) ? Poly.ZERO : Logarithms.arg(a);
      case PHASE -> phase(call.argument(0));
      case EXP -> a.exp();
      case EXPM1 -> a.exp().minus(Poly.ONE);
      case LOG -> log(a, isTypedReal(call));
      case LOG1P -> log(a.plus(Poly.ONE), false);
      case SINH -> sinh(a);
      case COSH -> cosh(a);
      case TANH -> tanh(a);
      case SIN -> sinh(a.times(Exact.I)).times(Exact.I.negate());
      case COS -> cosh(a.times(Exact.I));
      case TAN -> tanh(a.times(Exact.I)).times(Exact.I.negate());
      case SIGMOID -> thin(a.negate().exp().plus(Poly.ONE)).reciprocal();
      case MAX -> a.plus(excess(call.argument(1), call.argument(0)));
      case MIN -> a.minus(excess(call.argument(0), call.argument(1)));
      case ARCCOS ->
          Poly.of(Symbol.PI).times(Exact.HALF).minus(atom(Op.ARCSIN, a, isTypedReal(call)));
      case ARCSIN, ARCTAN, ARCSINH, ARCTANH, ERF -> atom(call.op(), a, isTypedReal(call));
      case FLOOR, ROUND, LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, AND, OR, WHERE -> throw new TooHard();
    };
  }

  private static Poly atom(Op function, Poly argument, boolean real) {
    return argument.isZero()
        ? Poly.ZERO
        : Poly.of(new Atom.Call(function.spelling(), argument, real, false));
  }

  private static Poly thin(Poly form) {
    TooHard.unless(Classes.isThin(form));
    return form;
  }

  private static Poly sinh(Poly a) {
    return a.exp().minus(a.negate().exp()).times(Exact.HALF);
  }

  private static Poly cosh(Poly a) {
    return a.exp().plus(a.negate().exp()).times(Exact.HALF);
  }

  private static Poly tanh(Poly a) {
    return Poly.ONE.minus(thin(a.plus(a).exp().plus(Poly.ONE)).reciprocal().times(Exact.of(2, 0)));
  }

  private static Poly log(Poly a, boolean real) {
    return real
        ? Logarithms.logPositive(thin(a))
        : Logarithms.logModulus(thin(a)).plus(Logarithms.arg(a).times(Exact.I));
  }

  private Poly power(Formula base, Poly a, Poly exponent) {
    Optional<Exact> number = exponent.asNumber();
    if (number.isPresent() && number.get().isWhole()) {
      int whole = number.get().floor();
      if (whole > 0 && whole % 2 == 0 && base instanceof Formula.Call call && call.op() == Op.ABS) {
        return of(call.argument(0)).times(of(call.argument(0)).conj()).power(whole / 2);
      }
      return (whole < 0 ? thin(a) : a).power(whole);
    }
    if (a.isZero() && number.filter(Exact::isPositive).isPresent()) {
      return a;
    }
    return exponent.times(log(a, sign(base) > 0)).exp();
  }

  /** 1 for a value known not to be negative, −1 for one known not to be positive, else 0. */
  private int sign(Formula value) {
    Poly form = of(value);
    for (int sign : List.of(1, -1)) {
      Poly signed = sign > 0 ? form : form.negate();
      if (Classes.isNonnegative(signed)
          || nonnegative.contains(signed.direction())
          || isTypedReal((sign > 0 ? value : value.apply(Op.NEGATE)).apply(Op.SQRT))) {
        return sign;
      }
    }
    return 0;
  }

  /** max(0, a − b). */
  private Poly excess(Formula a, Formula b) {
    Poly gap = of(a.minus(b));
    Poly excess = gap.plus(abs(a.minus(b))).times(Exact.HALF);
    nonnegative.add(excess.direction());
    nonnegative.add(excess.minus(gap).direction());
    return excess;
  }

  private Poly abs(Formula value) {
    int sign = sign(value);
    if (sign != 0) {
      return of(value).times(Exact.of(sign, 0));
    }
    if (value instanceof Formula.Call call && call.op() != Op.WHERE && !of(value).isConstant()) {
      Formula first = call.argument(0).apply(Op.ABS);
      Formula last = call.arguments().getLast();
      if (call.op() == Op.MULTIPLY || call.op() == Op.DIVIDE) {
        return of(Formula.call(call.op(), first, last.apply(Op.ABS)));
      }
      if (call.op() == Op.POWER && number(last).filter(Exact::isReal).isPresent()) {
        return of(Formula.call(Op.POWER, first, last));
      }
    }
    return abs(of(value));
  }

  private Poly abs(Poly a) {
    if (a.isZero() || (vanishing != null && vanishing.contains(a.monic()))) {
      return Poly.ZERO;
    }

    return Classes.isThin(a)
        ? Logarithms.logModulus(a).exp()
        : atom(Op.ABS, a.monic(), true).times(abs(Poly.of(a.scale())));
  }

  private Poly phase(Formula value) {
    Poly a = of(value);
    if (isZeroHere(a)) {
      return Poly.ZERO;
    }
    int sign = sign(value);
    return sign != 0
        ? Poly.of(Exact.of(sign, 0))
        : Fractions.cancel(a.times(Logarithms.logModulus(a).negate().exp()));
  }

  /** Whether a value at whose zeros the formula may jump is zero in the case at hand. */
  private boolean isZeroHere(Poly a) {
    if (a.isZero()) {
      return true;
    }
    Poly key = thin(a).monic();
    if (a.isConstant() || (Classes.isNonnegative(key) && !key.coefficient(Monomial.ONE).isZero())) {
      return false;
    }
    if (vanishing == null) {
      throw new TooHard();
    }
    switches.add(key);
    return vanishing.contains(key);
  }

  private Poly where(Formula.Call call) {
    Poly holds = indicator((Formula.Call) call.argument(0));
    if (holds.isZero() || holds.equals(Poly.ONE)) {
      return of(call.argument(holds.isZero() ? 2 : 1));
    }
    Poly otherwise = of(call.argument(2));
    return otherwise.plus(holds.times(of(call.argument(1)).minus(otherwise)));
  }

  private Poly indicator(Formula.Call condition) {
    if (condition.op() == Op.AND || condition.op() == Op.OR) {
      List<Poly> parts =
          condition.arguments().stream().map(part -> indicator((Formula.Call) part)).toList();
      Poly both = parts.getFirst().times(parts.getLast());
      return condition.op() == Op.AND ? both : parts.getFirst().plus(parts.getLast()).minus(both);
    }
    Formula gap = condition.argument(1).minus(condition.argument(0));
    if (isZeroHere(of(gap))) {
      return condition.op() == Op.EQUAL || condition.op() == Op.LESS_EQUAL ? Poly.ONE : Poly.ZERO;
    }
    return switch (condition.op()) {
      case EQUAL -> Poly.ZERO;
      case NOT_EQUAL -> Poly.ONE;
      default -> phase(gap).plus(Poly.ONE).times(Exact.HALF);
    };
  }
}
