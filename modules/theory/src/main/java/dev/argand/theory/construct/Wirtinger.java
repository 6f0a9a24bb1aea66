package dev.argand.theory.construct;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.compiler.FormulaGradient;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Wirtinger derivatives of formulas in z: ∂ = (∂x − i ∂y) / 2 and ∂̄ = (∂x + i ∂y) / 2. */
public final class Wirtinger {
  private static final Formula ZERO = Formula.of(0);
  private static final Formula ONE = Formula.of(1);
  private static final List<Formula> OPERANDS =
      List.of(new Formula.Variable("a"), new Formula.Variable("b"));

  /** Derivatives by z and by its conjugate. */
  private record Pair(Formula byZ, Formula byConjugate) {
    static Pair of(String byZ, String byConjugate) {
      return new Pair(Formula.parse(byZ), Formula.parse(byConjugate));
    }
  }

  /** The functions that are not holomorphic; the gradient knows all the others. */
  private static final Map<Op, Pair> MIXED =
      Map.of(
          Op.CONJ, Pair.of("0", "1"),
          Op.RE, Pair.of("0.5", "0.5"),
          Op.IM, Pair.of("-0.5i", "0.5i"),
          Op.ABS, Pair.of("conj(phase(a)) / 2", "phase(a) / 2"),
          Op.ARG, Pair.of("-0.5i / a", "0.5i / conj(a)"),
          Op.PHASE, Pair.of("0.5 / abs(a)", "-0.5 * phase(a) / conj(a)"));

  private final Map<Formula, Pair> done = new HashMap<>();

  private Wirtinger() {}

  /**
   * ∂ᵐ ∂̄ˡ of a formula, valid wherever it is smooth. Other variables than z count as constants.
   *
   * @param m the order in z
   * @param l the order in the conjugate of z
   */
  public static Formula derivative(Formula formula, int m, int l) {
    checkArgument(m >= 0 && l >= 0, "orders %s and %s", m, l);
    Wirtinger wirtinger = new Wirtinger();
    Formula result = formula;
    for (int order = 0; order < m + l; order++) {
      Pair both = wirtinger.of(result);
      result = order < m ? both.byZ : both.byConjugate;
    }
    return result;
  }

  private Pair of(Formula formula) {
    Pair pair = done.get(formula);
    if (pair == null) {
      pair =
          formula instanceof Formula.Call call
              ? call(call)
              : new Pair(formula.equals(Formula.z()) ? ONE : ZERO, ZERO);
      done.put(formula, pair);
    }
    return pair;
  }

  private Pair call(Formula.Call call) {
    Formula first = call.argument(0);
    Formula last = call.arguments().getLast();
    return switch (call.op()) {
      case WHERE -> choice(first, of(call.argument(1)), of(last));
      case MAX -> choice(Formula.call(Op.LESS, first, last), of(last), of(first));
      case MIN -> choice(Formula.call(Op.LESS, last, first), of(last), of(first));
      default -> chain(call);
    };
  }

  private static Pair choice(Formula condition, Pair then, Pair otherwise) {
    return new Pair(
        where(condition, then.byZ, otherwise.byZ),
        where(condition, then.byConjugate, otherwise.byConjugate));
  }

  private Pair chain(Formula.Call call) {
    Formula byZ = ZERO;
    Formula byConjugate = ZERO;
    for (int index = 0; index < call.arguments().size(); index++) {
      Pair inner = of(call.argument(index));
      if (!inner.byZ.equals(ZERO) || !inner.byConjugate.equals(ZERO)) {
        Pair outer = partial(call, index);
        byZ =
            sum(
                byZ,
                sum(
                    product(outer.byZ, inner.byZ),
                    product(outer.byConjugate, conj(inner.byConjugate))));
        byConjugate =
            sum(
                byConjugate,
                sum(
                    product(outer.byZ, inner.byConjugate),
                    product(outer.byConjugate, conj(inner.byZ))));
      }
    }
    return new Pair(byZ, byConjugate);
  }

  private static Pair partial(Formula.Call call, int index) {
    Map<Formula, Formula> values = new HashMap<>();
    Formula[] operands = new Formula[call.arguments().size()];
    for (int at = 0; at < operands.length; at++) {
      // A number stays in place, so that a whole power is differentiated as one.
      operands[at] =
          call.argument(at) instanceof Formula.Constant ? call.argument(at) : OPERANDS.get(at);
      values.put(OPERANDS.get(at), call.argument(at));
    }
    Pair rule = MIXED.get(call.op());
    if (rule == null) {
      Map<String, Formula> gradients =
          FormulaGradient.pullback(
              Formula.call(call.op(), operands),
              ONE,
              Map.of("a", Domain.COMPLEX, "b", Domain.COMPLEX));
      rule =
          new Pair(conjugated(gradients.getOrDefault(OPERANDS.get(index).toString(), ZERO)), ZERO);
    }
    return new Pair(rule.byZ.replace(values), rule.byConjugate.replace(values));
  }

  /** The conjugate of a gradient, which is a product of conjugated factors, without the clutter. */
  private static Formula conjugated(Formula gradient) {
    if (!(gradient instanceof Formula.Call call)) {
      return conj(gradient);
    }
    Formula first = call.argument(0);
    return switch (call.op()) {
      case MULTIPLY -> product(conjugated(first), conjugated(call.argument(1)));
      case DIVIDE -> conjugated(first).over(conjugated(call.argument(1)));
      case NEGATE -> product(Formula.of(-1), conjugated(first));
      default -> conj(gradient);
    };
  }

  private static Formula where(Formula condition, Formula then, Formula otherwise) {
    return then.equals(otherwise) ? then : Formula.where(condition, then, otherwise);
  }

  private static Formula conj(Formula value) {
    return switch (value) {
      case Formula.Constant(double re, double im) -> new Formula.Constant(re, 0 - im);
      case Formula.Call call when call.op() == Op.CONJ -> call.argument(0);
      default -> value.apply(Op.CONJ);
    };
  }

  private static Formula sum(Formula a, Formula b) {
    return a.equals(ZERO) ? b : b.equals(ZERO) ? a : a.plus(b);
  }

  private static Formula product(Formula a, Formula b) {
    if (a.equals(ZERO) || b.equals(ZERO)) {
      return ZERO;
    }
    return a.equals(ONE) ? b : b.equals(ONE) ? a : a.times(b);
  }
}
