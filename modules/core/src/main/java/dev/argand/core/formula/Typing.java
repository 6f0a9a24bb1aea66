package dev.argand.core.formula;

import com.google.common.collect.Lists;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.internal.Suggestions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which terms of a formula are real, by interval arithmetic. */
final class Typing {
  /** Each {@code where} types its branches anew, so a cap keeps nested ones from multiplying. */
  private static final int MAX_GUARDS = 4;

  /** A term, with its bounds if it is real. */
  private record Term(Formula formula, @Nullable Bounds bounds) {}

  /** A term to be typed under the assumptions of the branch that it stands in. */
  private record Pending(Typing typing, Formula formula) {
    boolean isOpen() {
      return !typing.done.containsKey(formula);
    }
  }

  private record Branch(Formula condition, boolean holds) {}

  private final Map<String, Domain> variables;
  private final Map<Formula, Bounds> assumed;
  private final int guards;
  private final Map<Formula, Term> done = new HashMap<>();
  private final Map<Branch, Typing> branches = new HashMap<>();

  private Typing(Map<String, Domain> variables, Map<Formula, Bounds> assumed, int guards) {
    this.variables = variables;
    this.assumed = assumed;
    this.guards = guards;
  }

  static Formula.Interval range(Formula formula, Map<String, Domain> variables) {
    Bounds bounds = new Typing(variables, Map.of(), 0).term(formula).bounds;
    return bounds == null
        ? Formula.Interval.ALL
        : new Formula.Interval(bounds.low(), bounds.high());
  }

  static Formula.Typed of(Formula formula, Map<String, Domain> variables) {
    if (formula.isCondition()) {
      throw new ArgandException("'" + formula + "' is a comparison, not a number; use where(...)");
    }
    Term term = new Typing(variables, Map.of(), 0).term(formula);
    return new Formula.Typed(term.formula, term.bounds == null ? Domain.COMPLEX : Domain.REAL);
  }

  /** Types the arguments first, from a stack of its own: a derivative can be very deep. */
  private Term term(Formula formula) {
    Term known = done.get(formula);
    if (known != null) {
      return known;
    }
    Deque<Pending> open = new ArrayDeque<>(List.of(new Pending(this, formula)));
    while (!done.containsKey(formula)) {
      Pending task = open.element();
      int waiting = open.size();
      for (Pending need : task.typing.needs(task.formula).reversed()) {
        if (need.isOpen()) {
          open.push(need);
        }
      }
      if (open.size() == waiting && open.pop().isOpen()) {
        task.typing.finish(task.formula);
      }
    }
    return done.get(formula);
  }

  private List<Pending> needs(Formula formula) {
    if (formula instanceof Formula.Call call && call.op() == Op.WHERE) {
      Pending condition = new Pending(this, call.argument(0));
      return condition.isOpen()
          ? List.of(condition)
          : List.of(
              new Pending(given(condition.formula, true), call.argument(1)),
              new Pending(given(condition.formula, false), call.argument(2)));
    }
    return Lists.transform(formula.arguments(), argument -> new Pending(this, argument));
  }

  private void finish(Formula formula) {
    Term term = derive(formula);
    Bounds limits = assumed.getOrDefault(formula, Bounds.ALL);
    done.put(
        formula, term.bounds == null ? term : new Term(term.formula, term.bounds.meet(limits)));
  }

  private Term derive(Formula formula) {
    return switch (formula) {
      case Formula.Constant(double re, double im) ->
          new Term(formula, im == 0 ? new Bounds(re, re) : null);
      case Formula.Variable(String name) -> {
        Domain domain = variables.get(name);
        if (domain == null) {
          throw Suggestions.unknown("variable", name, variables.keySet());
        }
        yield new Term(formula, domain == Domain.REAL ? Bounds.ALL : null);
      }
      case Formula.Call call when call.op() == Op.WHERE -> where(call);
      case Formula.Call call -> call(call);
    };
  }

  private Term where(Formula.Call call) {
    Formula condition = term(call.argument(0)).formula;
    Term then = given(call.argument(0), true).term(call.argument(1));
    Term otherwise = given(call.argument(0), false).term(call.argument(2));
    Bounds bounds =
        then.bounds == null || otherwise.bounds == null ? null : then.bounds.join(otherwise.bounds);
    return new Term(Formula.where(condition, then.formula, otherwise.formula), bounds);
  }

  private Typing given(Formula condition, boolean holds) {
    return branches.computeIfAbsent(new Branch(condition, holds), _ -> assuming(condition, holds));
  }

  private Typing assuming(Formula condition, boolean holds) {
    Map<Formula, Bounds> narrowed = new HashMap<>(assumed);
    narrow(condition, holds, narrowed);
    return guards == MAX_GUARDS || narrowed.equals(assumed)
        ? this
        : new Typing(variables, narrowed, guards + 1);
  }

  private void narrow(Formula condition, boolean holds, Map<Formula, Bounds> narrowed) {
    Formula.Call call = (Formula.Call) condition;
    if (call.op() == (holds ? Op.AND : Op.OR)) {
      call.arguments().forEach(part -> narrow(part, holds, narrowed));
    } else if (call.op() == Op.LESS || call.op() == Op.LESS_EQUAL) {
      Formula smaller = call.argument(holds ? 0 : 1);
      Formula larger = call.argument(holds ? 1 : 0);
      double high = real(call, larger).high();
      narrowed.merge(smaller, new Bounds(Double.NEGATIVE_INFINITY, high), Bounds::meet);
      narrowed.merge(
          larger, new Bounds(real(call, smaller).low(), Double.POSITIVE_INFINITY), Bounds::meet);
      if (smaller instanceof Formula.Call modulus && modulus.op() == Op.ABS) {
        narrowed.merge(modulus.argument(0), new Bounds(-high, high), Bounds::meet);
      }
    }
  }

  private Term call(Formula.Call call) {
    List<Term> arguments = call.arguments().stream().map(this::term).toList();
    Formula rebuilt = Formula.Call.of(call.op(), arguments.stream().map(Term::formula).toList());
    Bounds a = arguments.getFirst().bounds;
    Bounds b = arguments.getLast().bounds;
    switch (call.op()) {
      case ERF, LOG1P, EXPM1, FLOOR, ROUND, MAX, MIN, LESS, LESS_EQUAL, EQUAL, NOT_EQUAL ->
          call.arguments().forEach(argument -> real(call, argument));
      default -> {}
    }
    if (a == null || b == null) {
      return new Term(rebuilt, ofComplex(call.op()));
    }
    if (call.op() == Op.LOG1P && a.high() < -1 && call.variables().isEmpty()) {
      throw new ArgandException(call + " has no real value, since log1p needs at least -1");
    }
    if (call.op() == Op.RE) {
      return arguments.getFirst();
    }
    if (call.op() == Op.POWER
        && call.argument(1) instanceof Formula.Constant power
        && power.re() % 1 == 0) {
      return new Term(rebuilt, a.wholePower(power.re()));
    }
    Bounds bounds = ofReal(call, a, b);
    if (call.op() == Op.POWER && bounds != null) {
      // The modulus tells later passes that the base has no angle to work out.
      Formula base = arguments.getFirst().formula;
      boolean marked = base instanceof Formula.Call inner && inner.op() == Op.ABS;
      rebuilt =
          Formula.call(Op.POWER, marked ? base : base.apply(Op.ABS), arguments.getLast().formula);
    }
    return switch (call.op()) {
      case SQRT, LOG, POWER, ARCSIN, ARCCOS, ARCTANH ->
          new Term(bounds == null ? rebuilt : rebuilt.apply(Op.RE), bounds);
      default -> new Term(rebuilt, bounds);
    };
  }

  private Bounds real(Formula.Call user, Formula argument) {
    Bounds bounds = term(argument).bounds;
    if (bounds == null) {
      throw new ArgandException(
          "'"
              + user.op().spelling()
              + "' needs real values, but "
              + argument
              + " can be complex; take re, im or abs of it");
    }
    return bounds;
  }

  private static @Nullable Bounds ofComplex(Op op) {
    return switch (op) {
      case RE, IM -> Bounds.ALL;
      case ABS -> Bounds.POSITIVE;
      case ARG -> new Bounds(-Math.PI, Math.PI);
      default -> null;
    };
  }

  private static @Nullable Bounds ofReal(Formula.Call call, Bounds a, Bounds b) {
    return switch (call.op()) {
      case ADD -> a.plus(b);
      case SUBTRACT -> a.plus(b.negate());
      case MULTIPLY -> call.argument(0).equals(call.argument(1)) ? a.wholePower(2) : a.times(b);
      case DIVIDE -> a.times(b.reciprocal());
      case NEGATE -> a.negate();
      case RE, CONJ -> a;
      case IM -> new Bounds(0, 0);
      case ABS -> a.abs();
      case ARG -> new Bounds(0, Math.PI);
      case PHASE, SIN, COS -> Bounds.UNIT;
      case EXP -> a.monotone(Math::exp);
      case EXPM1 -> a.monotone(Math::expm1);
      case LOG1P -> a.monotone(Math::log1p);
      case FLOOR -> a.monotone(Math::floor);
      case ROUND -> a.monotone(Math::rint);
      case SINH -> a.monotone(Math::sinh);
      case COSH -> a.abs().monotone(Math::cosh);
      case TANH -> a.monotone(Math::tanh);
      case ARCTAN -> a.monotone(Math::atan);
      case SIGMOID -> a.monotone(x -> 1 / (1 + Math.exp(-x)));
      case ERF -> a.monotone(Math::signum).join(new Bounds(0, 0));
      case ARCSINH -> a.join(new Bounds(0, 0));
      case MAX -> new Bounds(Math.max(a.low(), b.low()), Math.max(a.high(), b.high()));
      case MIN -> new Bounds(Math.min(a.low(), b.low()), Math.min(a.high(), b.high()));
      case SQRT -> a.within(Bounds.POSITIVE) ? a.monotone(Math::sqrt) : null;
      case LOG -> a.within(Bounds.POSITIVE) ? a.monotone(Math::log) : null;
      case POWER ->
          a.within(Bounds.POSITIVE) ? a.monotone(Math::log).times(b).monotone(Math::exp) : null;
      case ARCSIN -> a.within(Bounds.UNIT) ? a.monotone(Math::asin) : null;
      case ARCCOS -> a.within(Bounds.UNIT) ? a.monotone(Math::acos) : null;
      case ARCTANH -> a.within(Bounds.UNIT) ? Bounds.ALL : null;
      case TAN, LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, AND, OR, WHERE -> Bounds.ALL;
    };
  }
}
