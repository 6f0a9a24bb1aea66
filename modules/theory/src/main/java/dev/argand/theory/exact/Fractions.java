package dev.argand.theory.exact;

import java.util.List;
import java.util.Map;

/** Division of normal forms. */
final class Fractions {
  private static final int MAX_STEPS = 60;

  record Division(Poly quotient, Poly remainder) {}

  private Fractions() {}

  static Poly reciprocal(Poly value) {
    Monomial leading = value.leading();
    Poly unit = leading.exponent().negate().exp().times(value.scale().inverse());
    if (value.terms().size() == 1) {
      for (var power : leading.powers().entrySet()) {
        unit =
            unit.times(
                power.getKey() instanceof Atom.Reciprocal(Poly of)
                    ? of.power(power.getValue())
                    : Poly.of(
                        new Monomial(Map.of(power.getKey(), -power.getValue()), null), Exact.ONE));
      }
      return unit;
    }
    // Taking out the leading exponential makes 1 + exp(z) and 1 + exp(−z) one denominator. Roots
    // are exponentials too, but taking them out would only bring in new denominators.
    if (!Classes.isEntire(leading.exponent())) {
      unit = Poly.of(value.scale().inverse());
    }
    return Poly.of(new Atom.Reciprocal(value.times(unit))).times(unit);
  }

  /** The same function with each denominator cancelled as far as it divides the numerator. */
  static Poly cancel(Poly value) {
    List<Atom> denominators =
        value.terms().keySet().stream()
            .flatMap(term -> term.powers().keySet().stream())
            .filter(Atom.Reciprocal.class::isInstance)
            .distinct()
            .toList();
    Poly reduced = value;
    for (Atom denominator : denominators) {
      try {
        reduced = cancel(reduced, denominator);
      } catch (TooHard _) {
        return reduced;
      }
    }
    return reduced;
  }

  private static Poly cancel(Poly value, Atom reciprocal) {
    Poly divisor = reciprocal.arguments().getFirst();
    Poly reduced = value;
    for (int power =
            value.terms().keySet().stream().mapToInt(t -> t.power(reciprocal)).max().orElse(0);
        power > 0;
        power--) {
      int highest = power;
      Poly top = reduced.keeping(term -> term.power(reciprocal) == highest);
      Poly numerator = Poly.ZERO;
      for (var term : top.terms().entrySet()) {
        numerator = numerator.plus(Poly.of(term.getKey().without(reciprocal), term.getValue()));
      }
      Division division = divide(numerator, divisor);
      if (!division.remainder.isZero()) {
        break;
      }
      reduced =
          reduced.minus(top).plus(division.quotient.times(Poly.of(reciprocal).power(power - 1)));
    }
    return reduced;
  }

  /** A quotient and remainder such that value = quotient · divisor + remainder. */
  static Division divide(Poly value, Poly divisor) {
    Poly quotient = Poly.ZERO;
    Poly remainder = Poly.ZERO;
    Poly rest = value;
    Monomial head = divisor.leading();
    // Exponentials always divide one another, so only this floor ends the descent.
    double floor = value.isZero() ? 0 : value.trailing().weight() - divisor.trailing().weight();
    for (int step = 0; step < MAX_STEPS && !rest.isZero(); step++) {
      Monomial leading = rest.leading();
      Monomial ratio = leading.combine(head, -1);
      if (ratio.weight() > floor - 1e-9
          && head.powers().keySet().stream().allMatch(atom -> ratio.power(atom) >= 0)) {
        Poly part = Logarithms.reduce(ratio).times(rest.scale().times(divisor.scale().inverse()));
        quotient = quotient.plus(part);
        rest = rest.minus(part.times(divisor));
      } else {
        Poly part = Poly.of(leading, rest.scale());
        remainder = remainder.plus(part);
        rest = rest.minus(part);
      }
    }
    return new Division(quotient, remainder.plus(rest));
  }
}
