package dev.argand.compiler;

import static dev.argand.core.formula.Formula.call;
import static dev.argand.core.formula.Formula.where;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Reverse-mode Wirtinger differentiation of a formula. The gradient of a real loss L at a value w
 * is ∂L/∂Re w + i ∂L/∂Im w.
 */
public final class FormulaGradient {
  private static final Formula ZERO = Formula.of(0);
  private static final Formula ONE = Formula.of(1);
  private static final Formula TWO = Formula.of(2);

  private final Map<Formula, Formula> adjoints = new HashMap<>();

  private final Map<String, Domain> domains;

  private FormulaGradient(Map<String, Domain> domains) {
    this.domains = domains;
  }

  /** The gradient at each variable that has one, given the gradient at the formula's value. */
  public static Map<String, Formula> pullback(
      Formula formula, Formula cotangent, Map<String, Domain> domains) {
    Map<String, Formula> gradients = new LinkedHashMap<>();
    new FormulaGradient(domains)
        .sweep(formula, cotangent)
        .forEach((name, gradient) ->
            gradients.put(name, domains.get(name) == Domain.REAL ? re(gradient) : gradient));
    return gradients;
  }

  private Map<String, Formula> sweep(Formula formula, Formula cotangent) {
    adjoints.put(formula, cotangent);
    Map<String, Formula> gradients = new LinkedHashMap<>();
    for (Formula term : formula.terms().reversed()) {
      Formula adjoint = adjoints.get(term);
      if (adjoint != null && term instanceof Formula.Call call) {
        propagate(call, adjoint);
      } else if (adjoint != null && term instanceof Formula.Variable(String name)) {
        gradients.put(name, adjoint);
      }
    }
    return gradients;
  }

  private void propagate(Formula.Call y, Formula g) {
    Formula a = y.argument(0);
    Formula b = y.arguments().getLast();
    switch (y.op()) {
      case ADD, SUBTRACT -> {
        add(a, g);
        add(b, y.op() == Op.ADD ? g : negate(g));
      }
      case MULTIPLY -> {
        times(a, g, b);
        times(b, g, a);
      }
      case DIVIDE -> {
        over(a, g, b);
        times(b, negate(g.over(conj(b))), y);
      }
      case POWER -> power(y, g);
      case NEGATE -> add(a, negate(g));
      case CONJ -> add(a, conj(g));
      case RE -> add(a, re(g));
      case IM -> add(a, Formula.i().times(re(g)));
      case ABS -> add(a, re(g).times(a.apply(Op.PHASE)));
      case ARG -> turn(a, re(g));
      case PHASE -> turn(a, conj(y).times(g).apply(Op.IM));
      case SQRT -> over(a, g, TWO.times(y));
      case EXP -> times(a, g, y);
      case LOG -> over(a, g, a);
      case SIN -> times(a, g, a.apply(Op.COS));
      case COS -> times(a, negate(g), a.apply(Op.SIN));
      case TAN -> times(a, g, ONE.plus(y.pow(2)));
      case SINH -> times(a, g, a.apply(Op.COSH));
      case COSH -> times(a, g, a.apply(Op.SINH));
      case TANH -> times(a, g, ONE.minus(y.pow(2)));
      case SIGMOID -> times(a, g, y.times(ONE.minus(y)));
      case ARCSIN, ARCCOS ->
          over(
              a,
              y.op() == Op.ARCSIN ? g : negate(g),
              ONE.minus(a).apply(Op.SQRT).times(ONE.plus(a).apply(Op.SQRT)));
      case ARCTAN -> overOnePlusSquare(a, g, factor -> factor);
      case ARCSINH -> overOnePlusSquare(a, g, factor -> factor.apply(Op.SQRT));
      case ARCTANH -> over(a, g.over(conj(ONE.minus(a))), ONE.plus(a));
      case ERF ->
          times(a, g, Formula.of(2 / Math.sqrt(Math.PI)).times(negate(a.pow(2)).apply(Op.EXP)));
      case LOG1P -> over(a, g, ONE.plus(a));
      case EXPM1 -> times(a, g, a.apply(Op.EXP));
      // Comparing with the result, not with b, lets a ReLU drop its input after the forward pass.
      case MAX -> branch(call(Op.LESS, a, y), b, a, g);
      case MIN -> branch(call(Op.LESS, y, a), b, a, g);
      case WHERE -> branch(a, y.argument(1), b, g);
      case FLOOR, ROUND, LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, AND, OR -> {}
    }
  }

  private void power(Formula.Call y, Formula g) {
    Formula base = y.argument(0);
    Formula exponent = y.argument(1);
    if (exponent.equals(TWO) && base instanceof Formula.Call modulus && modulus.op() == Op.ABS) {
      add(modulus.argument(0), TWO.times(re(g)).times(modulus.argument(0)));
    } else if (exponent instanceof Formula.Constant(double re, double im)) {
      if (re != 0 || im != 0) {
        times(base, g, exponent.times(call(Op.POWER, base, new Formula.Constant(re - 1, im))));
      }
    } else {
      times(base, g, exponent.times(call(Op.POWER, base, exponent.minus(ONE))));
      times(exponent, g, where(isZero(base), ZERO, y.times(base.apply(Op.LOG))));
    }
  }

  /** A complex square that overflows is not a number, so 1 + a² is taken as (1 + ia)(1 − ia). */
  private void overOnePlusSquare(Formula a, Formula g, UnaryOperator<Formula> power) {
    if (a.domain(domains) == Domain.REAL) {
      over(a, g, power.apply(ONE.plus(a.pow(2))));
    } else {
      Formula turned = Formula.i().times(a);
      over(a, g.over(conj(power.apply(ONE.plus(turned)))), power.apply(ONE.minus(turned)));
    }
  }

  /** A gradient that only turns {@code a} about the origin. */
  private void turn(Formula a, Formula torque) {
    add(
        a,
        Formula.i()
            .times(a.apply(Op.PHASE))
            .times(where(isZero(a), ZERO, torque.over(a.apply(Op.ABS)))));
  }

  /** Each branch is swept alone and chosen last: a zero cotangent would not cancel a NaN. */
  private void branch(Formula condition, Formula then, Formula otherwise, Formula g) {
    Map<String, Formula> taken = new FormulaGradient(domains).sweep(then, g);
    Map<String, Formula> other = new FormulaGradient(domains).sweep(otherwise, g);
    other.keySet().forEach(name -> taken.putIfAbsent(name, ZERO));
    taken.forEach((name, gradient) ->
        add(
            new Formula.Variable(name),
            where(condition, gradient, other.getOrDefault(name, ZERO))));
  }

  private void times(Formula argument, Formula g, Formula derivative) {
    add(argument, g.times(conj(derivative)));
  }

  private void over(Formula argument, Formula g, Formula reciprocalDerivative) {
    add(argument, g.over(conj(reciprocalDerivative)));
  }

  private void add(Formula argument, Formula gradient) {
    adjoints.merge(argument, gradient, Formula::plus);
  }

  private static Formula isZero(Formula value) {
    return call(Op.EQUAL, value.apply(Op.ABS), ZERO);
  }

  private static Formula re(Formula value) {
    return value.apply(Op.RE);
  }

  private static Formula conj(Formula value) {
    return value.apply(Op.CONJ);
  }

  private static Formula negate(Formula value) {
    return value.apply(Op.NEGATE);
  }
}
