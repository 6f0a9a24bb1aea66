package dev.argand.theory.exact;

import dev.argand.core.Complex;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** What a normal form provably is. Here z and its conjugate count as two variables. */
final class Classes {
  private static final List<Ball> PROBES =
      List.of(
          Ball.at(new Complex(0.3711, 0.5923)),
          Ball.at(new Complex(-1.2837, 0.2179)),
          Ball.at(new Complex(0.0413, -0.0271)),
          Ball.at(new Complex(2.9173, -3.4391)));

  private Classes() {}

  private static boolean all(
      Poly form, BiPredicate<Atom, Integer> factor, Predicate<Poly> exponent) {
    return form.isConstant()
        || form.terms().keySet().stream()
            .allMatch(term ->
                exponent.test(term.exponent())
                    && term.powers().entrySet().stream()
                        .allMatch(
                            p -> p.getKey().isConstant() || factor.test(p.getKey(), p.getValue())));
  }

  private static boolean isPlainPower(Atom atom, int power) {
    return atom instanceof Symbol && power > 0;
  }

  static boolean isPolynomial(Poly form) {
    return all(form, Classes::isPlainPower, Poly::isConstant);
  }

  static int degree(Poly form) {
    return form.terms().keySet().stream()
        .mapToInt(term -> term.power(Symbol.Z) + term.power(Symbol.Z_BAR))
        .max()
        .orElse(0);
  }

  static boolean isEntire(Poly form) {
    return all(form, Classes::isPlainPower, Classes::isEntire);
  }

  static boolean isMeromorphic(Poly form) {
    return all(form, Classes::isMeromorphicFactor, Classes::isEntire);
  }

  private static boolean isMeromorphicFactor(Atom atom, int power) {
    return atom instanceof Symbol
        || (atom instanceof Atom.Reciprocal(Poly of) && isMeromorphic(of));
  }

  /** For a form in one variable: whether it is analytic apart from isolated singularities. */
  static boolean hasIsolatedSingularities(Poly form) {
    return all(form, Classes::isMeromorphicFactor, Classes::hasIsolatedSingularities);
  }

  static boolean isInOneVariable(Poly form) {
    return !form.dependsOn(Symbol.Z) || !form.dependsOn(Symbol.Z_BAR);
  }

  /** An m with Δᵐ form = 0, if each term is an entire function of one variable times a power. */
  static OptionalInt polyharmonicOrder(Poly form) {
    if (!isEntire(form)) {
      return OptionalInt.empty();
    }
    int order = 1;
    for (Monomial term : form.terms().keySet()) {
      if (!isInOneVariable(term.exponent())) {
        return OptionalInt.empty();
      }
      int inZ = term.exponent().dependsOn(Symbol.Z) ? Integer.MAX_VALUE : term.power(Symbol.Z);
      int inZBar =
          term.exponent().dependsOn(Symbol.Z_BAR) ? Integer.MAX_VALUE : term.power(Symbol.Z_BAR);
      order = Math.max(order, 1 + Math.min(inZ, inZBar));
    }
    return OptionalInt.of(order);
  }

  static boolean isNonnegative(Poly form) {
    if (form.isConstant() && form.isReal() && form.at(Ball.ZERO).sign() > 0) {
      return true;
    }
    return form.terms().entrySet().stream()
        .allMatch(term -> term.getValue().isPositive() && isNonnegative(term.getKey()));
  }

  private static boolean isNonnegative(Monomial term) {
    return term.power(Symbol.Z) == term.power(Symbol.Z_BAR)
        && term.exponent().isReal()
        && term.powers().entrySet().stream()
            .allMatch(power ->
                switch (power.getKey()) {
                  case Symbol _ -> true;
                  case Atom.Reciprocal(Poly of) -> isNonnegative(of);
                  case Atom.Call call when call.name().equals("abs") -> true;
                  case Atom atom -> power.getValue() % 2 == 0 && Poly.of(atom).isReal();
                });
  }

  /** Whether the form provably vanishes on a null set at most. */
  static boolean isThin(Poly form) {
    if (form.terms().size() == 1 || isNonnegative(form) || isNonnegative(form.negate())) {
      if (form.terms().keySet().stream()
          .anyMatch(term ->
              term.powers().keySet().stream()
                  .allMatch(atom -> atom instanceof Symbol || atom instanceof Atom.Reciprocal))) {
        return true;
      }
    }
    return isOneAnalyticPiece(form) && isSomewhereNonzero(form);
  }

  private static boolean isOneAnalyticPiece(Poly form) {
    return all(
        form,
        (atom, _) ->
            switch (atom) {
              case Symbol _ -> true;
              case Atom.Reciprocal(Poly of) -> isMeromorphic(of) || isPositive(of);
              case Atom.Log(Poly of) -> isPositive(of) || isSquaredDistance(of);
              default -> false;
            },
        exponent -> isOneAnalyticPiece(exponent) && (isEntire(exponent) || !hasPoles(exponent)));
  }

  private static boolean hasPoles(Poly form) {
    return !all(
        form, (atom, power) -> power > 0 && !(atom instanceof Atom.Reciprocal), e -> !hasPoles(e));
  }

  private static boolean isPositive(Poly form) {
    return isNonnegative(form)
        && !form.coefficient(Monomial.ONE).isZero()
        && isOneAnalyticPiece(form);
  }

  /** A form a|z − c|² + d that is never negative has one zero at most. */
  private static boolean isSquaredDistance(Poly nonnegative) {
    return isPolynomial(nonnegative)
        && nonnegative.terms().keySet().stream()
            .allMatch(term -> term.power(Symbol.Z) <= 1 && term.power(Symbol.Z_BAR) <= 1);
  }

  static boolean isSomewhereNonzero(Poly form) {
    return form.asNumber().map(number -> !number.isZero()).orElse(false)
        || PROBES.stream().anyMatch(probe -> form.at(probe).excludesZero());
  }

  /** The derivative of an entire form in one of the two variables. */
  static Poly derivative(Poly entire, Atom variable) {
    Poly sum = Poly.ZERO;
    for (var term : entire.terms().entrySet()) {
      Monomial monomial = term.getKey();
      if (monomial.dependsOn(variable)) {
        Poly rate =
            derivative(monomial.exponent(), variable)
                .plus(Poly.of(variable).reciprocal().times(Exact.of(monomial.power(variable), 0)));
        sum = sum.plus(Poly.of(monomial, term.getValue()).times(rate));
      }
    }
    return sum;
  }

  static boolean variesWith(Poly entire, Atom variable) {
    return isSomewhereNonzero(derivative(entire, variable));
  }

  /**
   * Whether an entire form surely holds a term p·exp(g) whose g passes the test. By Borel's theorem
   * such terms, with polynomials p, cannot cancel unless their g differ by a constant.
   */
  static boolean holdsExponential(Poly entire, Predicate<Poly> test) {
    List<Poly> exponents =
        entire.terms().keySet().stream().map(Classes::varyingExponent).distinct().toList();
    for (Poly exponent : exponents) {
      if (test.test(exponent)
          && exponents.stream()
              .allMatch(other -> other.equals(exponent) || varies(other.minus(exponent)))
          && isSomewhereNonzero(
              entire
                  .keeping(term -> varyingExponent(term).equals(exponent))
                  .times(exponent.negate().exp()))) {
        return true;
      }
    }
    return false;
  }

  static boolean varies(Poly entire) {
    return variesWith(entire, Symbol.Z) || variesWith(entire, Symbol.Z_BAR);
  }

  private static Poly varyingExponent(Monomial term) {
    return term.exponent().keeping(part -> !part.isConstant());
  }
}
