package dev.argand.theory.exact;

import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Bounds a formula on the whole plane, term by term. */
final class Sizes {
  private static final int MAX_VISITS = 5000;
  private static final Size UNBOUNDED = Size.within(Range.ALL, Range.ALL);
  private static final Range HALF_TURN = Range.within(Math.nextUp(Math.PI));

  /**
   * What was shown.
   *
   * @param size the bounds
   * @param suspect if it is not locally bounded, the innermost part that may be undefined or
   *     unbounded
   * @param steep whether any operation may jump or have an unbounded slope, 'where' aside
   */
  record Result(Size size, Formula suspect, boolean steep) {
    OptionalDouble degree() {
      return size.degree();
    }
  }

  /** What holds across the branches of a formula. */
  private static final class Shared {
    final Set<Poly> gauges = new HashSet<>();
    boolean steep;
    int visits;
    Formula current = Formula.z();
  }

  private final NormalForm forms;
  private final Shared shared;

  /** Values that the conditions around the current branch keep from being negative. */
  private final List<Poly> facts;

  private final Map<Formula, Size> done = new HashMap<>();
  private final Map<Poly, Size> byForm = new HashMap<>();

  private Sizes(NormalForm forms, Shared shared, List<Poly> facts) {
    this.forms = forms;
    this.shared = shared;
    this.facts = facts;
  }

  static Result of(Formula formula, NormalForm forms) {
    Shared shared = new Shared();
    try {
      Sizes sizes = new Sizes(forms, shared, List.of());
      Size size = sizes.term(formula);
      if (!shared.gauges.isEmpty()) {
        // Now that the denominators are known, numerators can be measured against them.
        sizes = new Sizes(forms, shared, List.of());
        size = sizes.term(formula);
      }
      return new Result(size, sizes.suspect(formula), shared.steep);
    } catch (TooHard _) {
      return new Result(UNBOUNDED, shared.current, true);
    }
  }

  private Formula suspect(Formula formula) {
    return formula.arguments().stream()
        .filter(part -> done.containsKey(part) && done.get(part).degree().isEmpty())
        .findFirst()
        .map(this::suspect)
        .orElse(formula);
  }

  private Size term(Formula formula) {
    Size size = done.get(formula);
    if (size == null) {
      TooHard.unless(shared.visits++ < MAX_VISITS);
      Poly form = forms.of(formula);
      size = formula instanceof Formula.Call call ? call(call) : UNBOUNDED;
      Size earlier = byForm.get(form);
      if (earlier != null) {
        size =
            size.meet(earlier.re(), earlier.im()).atMost(earlier.above()).atLeast(earlier.below());
      }
      size = gauged(guarded(formula, shaped(size, form)), form);
      done.put(formula, size);
      byForm.put(form, size);
    }
    return size;
  }

  private static Size shaped(Size size, Poly form) {
    Size shaped = size;
    if (form.isConstant()) {
      Optional<Exact> number = form.asNumber();
      Ball ball = form.at(Ball.ZERO);
      Range slack = Range.within(ball.radius());
      shaped =
          shaped.meet(
              number.map(Exact::realRange).orElse(Range.of(ball.re()).plus(slack)),
              number
                  .map(n -> n.times(Exact.I.negate()).realRange())
                  .orElse(Range.of(ball.im()).plus(slack)));
    }
    if (form.isReal()) {
      Range sign = Classes.isNonnegative(form) ? Range.NONNEGATIVE : Range.ALL;
      shaped =
          shaped.meet(
              Classes.isNonnegative(form.negate()) ? Range.NONNEGATIVE.negate() : sign, Range.ZERO);
    } else if (form.times(Exact.I).isReal()) {
      shaped = shaped.meet(Range.ZERO, Range.ALL);
    }
    if (!form.isConstant() && Classes.isEntire(form) && form.at(Ball.ZERO).isKnown()) {
      shaped =
          shaped.atMost(
              List.of(Bound.of(Classes.isPolynomial(form) ? Classes.degree(form) : Size.INFINITE)));
    }
    return shaped;
  }

  private Size gauged(Size size, Poly form) {
    if (form.isConstant()) {
      return size;
    }
    Poly gauge = form.monic();
    boolean plain = Classes.isPolynomial(form);
    if (plain && form.terms().size() == 1 && Classes.isSomewhereNonzero(form)) {
      Bound power = new Bound(Map.of(Poly.of(Symbol.Z), 1.0), 1).power(Classes.degree(form));
      return size.atMost(List.of(power)).atLeast(power);
    }
    if (plain && !form.dependsOn(Symbol.Z)) {
      gauge = form.conj().monic();
    }
    Size gauged = size;
    if (size.degree().isPresent() && shared.gauges.contains(gauge)) {
      gauged =
          size.atMost(
              List.of(new Bound(Map.of(gauge, 1.0), Math.max(0, size.degree().getAsDouble()))));
    }
    return size.below() == null && Classes.isThin(form)
        ? gauged.atLeast(new Bound(Map.of(gauge, 1.0), 0))
        : gauged;
  }

  private Size guarded(Formula formula, Size size) {
    if (facts.isEmpty()) {
      return size;
    }
    Range modulus = implied(forms.of(formula.apply(Op.ABS)));
    Range limit = Range.within(modulus.high());
    Size guarded = size.meet(limit, limit).atLeast(modulus.low() > 0 ? Bound.CONSTANT : null);
    return size.isReal() ? guarded.meet(implied(forms.of(formula)), Range.ZERO) : guarded;
  }

  /** The range of a real form that is a multiple of a fact plus a number. */
  private Range implied(Poly form) {
    Range range = Range.ALL;
    for (Poly fact : facts) {
      Poly varying = fact.keeping(term -> !term.equals(Monomial.ONE));
      Exact factor =
          varying.isZero()
              ? Exact.ZERO
              : form.coefficient(varying.leading()).times(varying.scale().inverse());
      Optional<Exact> offset = form.minus(fact.times(factor)).asNumber();
      if (!factor.isZero() && factor.isReal() && offset.isPresent()) {
        Range side = factor.isPositive() ? Range.NONNEGATIVE : Range.NONNEGATIVE.negate();
        range = range.meet(side.plus(offset.get().realRange()));
      }
    }
    return range;
  }

  private Sizes given(Formula.Call condition, boolean holds) {
    List<Poly> more = new ArrayList<>(facts);
    addFacts(condition, holds, more);
    return more.size() == facts.size() ? this : new Sizes(forms, shared, more);
  }

  private void addFacts(Formula.Call condition, boolean holds, List<Poly> more) {
    if (condition.op() == (holds ? Op.AND : Op.OR)) {
      condition.arguments().forEach(part -> addFacts((Formula.Call) part, holds, more));
    } else if (condition.op() == Op.LESS || condition.op() == Op.LESS_EQUAL) {
      condition.arguments().forEach(this::term); // a comparison with no number says nothing
      Poly gap = forms.of(condition.argument(1)).minus(forms.of(condition.argument(0)));
      more.add(holds ? gap : gap.negate());
    }
  }

  private Size call(Formula.Call call) {
    if (call.op() == Op.WHERE) {
      Formula.Call condition = (Formula.Call) call.argument(0);
      return given(condition, true)
          .term(call.argument(1))
          .or(given(condition, false).term(call.argument(2)));
    }
    Size a = term(call.argument(0));
    Size b = term(call.arguments().getLast());
    shared.current = call;
    return switch (call.op()) {
      case ADD -> a.plus(b);
      case SUBTRACT -> a.plus(b.negate());
      case MULTIPLY -> areConjugate(call) ? a.modulusTo(Range.of(2)) : a.times(b);
      case DIVIDE -> a.times(nonzero(b).inverse());
      case POWER ->
          forms
              .number(call.argument(1))
              .map(number -> power(a, number))
              .orElseGet(() -> b.times(log(a)).exp());
      case SQRT -> power(a, Exact.HALF);
      case NEGATE -> a.negate();
      case RE -> a.isReal() ? a : a.shrunk(a.re(), Range.ZERO);
      case IM -> a.shrunk(a.im(), Range.ZERO);
      case CONJ -> a.conj();
      case ABS -> a.abs();
      case ARG -> steep(Size.within(HALF_TURN, Range.ZERO));
      case PHASE -> steep(Size.within(Range.UNIT.signedAs(a.re()), Range.UNIT.signedAs(a.im())));
      case MAX -> a.max(b);
      case MIN -> a.negate().max(b.negate()).negate();
      case EXP -> a.exp();
      case EXPM1 ->
          vanishing(
              a, a.exp().plus(Size.ONE.negate()).meet(Range.ALL.signedAs(a.re()), Range.ZERO));
      case LOG -> logNearOne(call.argument(0), a);
      case LOG1P -> log1p(a);
      case SINH -> sinh(a);
      case COSH -> cosh(a);
      case TANH -> tanh(a);
      case SIN -> a.isReal() ? a.shrunk(Range.UNIT, Range.ZERO) : rotated(a, Sizes::sinh);
      case COS -> a.isReal() ? Size.within(Range.UNIT, Range.ZERO) : cosh(a.times(Size.I));
      case TAN -> rotated(a, this::tanh);
      case SIGMOID -> sigmoid(a);
      case ERF -> a.shrunk(Range.UNIT.signedAs(a.re()), Range.ZERO);
      case ARCSINH ->
          a.isReal() ? a.shrunk(a.re().join(Range.ZERO), Range.ZERO) : rotated(a, this::arcsin);
      case ARCSIN -> arcsin(a);
      case ARCCOS -> arcsin(a).negate().plus(Size.within(new Range(1.57, 1.58), Range.ZERO));
      case ARCTAN -> arctan(a);
      case ARCTANH -> rotated(a, this::arctan);
      case FLOOR, ROUND, LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, AND, OR, WHERE -> throw new TooHard();
    };
  }

  private boolean areConjugate(Formula.Call product) {
    return forms.of(product.argument(0).apply(Op.CONJ)).equals(forms.of(product.argument(1)));
  }

  private Size steep(Size size) {
    shared.steep = true;
    return size;
  }

  private Size nonzero(Size a) {
    Bound below = a.below();
    if (below == null) {
      throw new TooHard();
    }
    shared.gauges.addAll(below.gauges().keySet());
    return a.avoidsZero() ? a : steep(a);
  }

  private Size log(Size a) {
    return a.isNonnegative() ? nonzero(a).log() : steep(nonzero(a).log());
  }

  private Size logNearOne(Formula argument, Size a) {
    return argument instanceof Formula.Call sum
            && sum.op() == Op.ADD
            && sum.arguments().contains(Formula.of(1))
        ? vanishing(term(sum.argument(sum.argument(0).equals(Formula.of(1)) ? 1 : 0)), log(a))
        : log(a);
  }

  private Size log1p(Size a) {
    Size shifted = a.plus(Size.ONE);
    TooHard.unless(shifted.isNonnegative());
    return vanishing(a, log(shifted));
  }

  private Size power(Size a, Exact exponent) {
    int sign = exponent.re().signum();
    if (sign < 0) {
      return power(nonzero(a).inverse(), exponent.negate());
    }
    if (exponent.isZero()) {
      return Size.ONE;
    }
    Range real = exponent.realRange();
    shared.steep |=
        !exponent.isWhole() && !(a.isNonnegative() && (a.avoidsZero() || real.low() >= 1));
    Size modulus = sign == 0 ? Size.ONE : a.modulusTo(real);
    if (!exponent.isReal()) {
      return modulus.shrunk(Range.ALL, Range.ALL).atLeast(a.avoidsZero() ? modulus.below() : null);
    }
    if (a.isNonnegative() || (a.isReal() && exponent.isWhole() && !exponent.re().testBit(0))) {
      return modulus;
    }
    if (a.isReal() && exponent.isWhole()) {
      return modulus.turned().meet(Range.ALL.signedAs(a.re()), Range.ZERO);
    }
    return modulus.turned().meet(real.high() <= 0.5 ? Range.NONNEGATIVE : Range.ALL, Range.ALL);
  }

  private static Size vanishing(Size argument, Size result) {
    return result.atMost(argument.vanishingLike(result));
  }

  private static Size rotated(Size a, UnaryOperator<Size> function) {
    return function.apply(a.times(Size.I)).times(Size.I.negate());
  }

  private static Size cosh(Size a) {
    Size twice = a.exp().plus(a.negate().exp());
    Size half = twice.times(Size.within(Range.of(0.5), Range.ZERO));
    return a.isReal() ? half.meet(new Range(1, Size.INFINITE), Range.ZERO) : half;
  }

  private static Size sinh(Size a) {
    Size limit = cosh(a.shrunk(a.re(), Range.ZERO)).turned();
    return vanishing(
        a,
        limit.shrunk(
            a.isReal() ? limit.re().signedAs(a.re()) : limit.re(),
            a.isReal() ? Range.ZERO : limit.im()));
  }

  private Size tanh(Size a) {
    if (a.isReal()) {
      return a.squashed(Math::tanh).meet(Range.UNIT, Range.ZERO);
    }
    return a.im().abs().high() < 1.57 || a.re().excludesZero() ? bounded(a) : steep(UNBOUNDED);
  }

  private Size sigmoid(Size a) {
    if (a.isReal()) {
      return Size.within(
              a.re().monotone(x -> 1 / (1 + Math.exp(-x))).meet(new Range(0, 1)), Range.ZERO)
          .atLeast(a.exp().below());
    }
    return tanh(a.times(Size.within(Range.of(0.5), Range.ZERO)))
        .plus(Size.within(Range.ALL, Range.ALL).atMost(List.of(Bound.CONSTANT)));
  }

  private Size arcsin(Size a) {
    double reach = a.re().abs().high();
    shared.steep |= !(a.isReal() && reach < 1);
    return a.isReal() && reach <= 1 ? a.squashed(Math::asin) : a.shrunk(Range.ALL, Range.ALL);
  }

  private Size arctan(Size a) {
    if (a.isReal()) {
      return a.squashed(Math::atan);
    }
    return a.im().abs().high() < 1 || a.re().excludesZero() ? bounded(a) : steep(UNBOUNDED);
  }

  private static Size bounded(Size a) {
    return a.shrunk(Range.ALL, Range.ALL).atMost(List.of(Bound.CONSTANT));
  }
}
