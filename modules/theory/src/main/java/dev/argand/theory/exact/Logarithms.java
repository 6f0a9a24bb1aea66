package dev.argand.theory.exact;

import java.math.BigInteger;

/** The rules between exponentials, logarithms and arguments. Roots and moduli are made of these. */
final class Logarithms {
  private static final int LARGEST_FACTOR = 200;

  private Logarithms() {}

  /** The monomial, with whole multiples of log p, i arg p and iπ/2 moved out of its exponent. */
  static Poly reduce(Monomial monomial) {
    for (var term : monomial.exponent().terms().entrySet()) {
      Monomial part = term.getKey();
      if (part.powers().size() != 1
          || !part.powers().containsValue(1)
          || !part.exponent().isZero()) {
        continue;
      }
      Atom atom = part.powers().keySet().iterator().next();
      Exact unit =
          switch (atom) {
            case Atom.Log _ -> Exact.ONE;
            case Atom.Arg _ -> Exact.I;
            default -> atom.equals(Symbol.PI) ? Exact.of(0, 0.5) : Exact.ZERO;
          };
      int whole = unit.isZero() ? 0 : term.getValue().times(unit.inverse()).floor();
      if (whole != 0) {
        Exact count = Exact.of(BigInteger.valueOf(whole));
        Poly exponent = monomial.exponent().minus(Poly.of(part, unit.times(count)));
        Poly base = atom.equals(Symbol.PI) ? Poly.of(Exact.I) : atom.arguments().getFirst();
        if (atom instanceof Atom.Arg) {
          exponent = exponent.minus(logModulus(base).times(count));
        }
        return reduce(new Monomial(monomial.powers(), exponent)).times(base.power(whole));
      }
    }
    return Poly.of(monomial, Exact.ONE);
  }

  /** log |p| for a form that vanishes on a null set at most. */
  static Poly logModulus(Poly value) {
    return Classes.isNonnegative(value)
        ? logPositive(value)
        : logPositive(value.times(value.conj())).times(Exact.HALF);
  }

  /** arg p for a form that vanishes on a null set at most. */
  static Poly arg(Poly value) {
    if (Classes.isNonnegative(value)) {
      return Poly.ZERO;
    }
    if (Classes.isNonnegative(value.negate())) {
      return Poly.of(Symbol.PI);
    }
    return Poly.of(new Atom.Arg(value.direction()));
  }

  /** log p for a form that is positive almost everywhere. */
  static Poly logPositive(Poly value) {
    Exact scale = value.scale().magnitude();
    Poly log = logWhole(scale.re()).minus(logWhole(scale.denominator()));
    Poly rest = value.times(scale.inverse());
    Poly exponent = rest.leading().exponent();
    if (rest.terms().size() == 1 && exponent.isReal()) {
      log = log.plus(exponent);
      rest = Poly.of(new Monomial(rest.leading().powers(), null), rest.scale());
    }
    Poly squaredModulus = Poly.of(Symbol.Z).times(Poly.of(Symbol.Z_BAR));
    int power = rest.leading().power(Symbol.Z);
    return rest.equals(squaredModulus.power(power))
        ? log.plus(Poly.of(new Atom.Log(squaredModulus)).times(Exact.of(power, 0)))
        : log.plus(Poly.of(new Atom.Log(rest)));
  }

  private static Poly logWhole(BigInteger number) {
    Poly log = Poly.ZERO;
    BigInteger rest = number;
    for (int factor = 2; factor <= LARGEST_FACTOR && rest.bitLength() > 1; factor++) {
      BigInteger divisor = BigInteger.valueOf(factor);
      int count = 0;
      for (; rest.mod(divisor).signum() == 0; count++) {
        rest = rest.divide(divisor);
      }
      if (count > 0) {
        log = log.plus(logAtom(divisor).times(Exact.of(count, 0)));
      }
    }
    if (rest.equals(BigInteger.ONE)) {
      return log;
    }
    BigInteger root = rest.sqrt();
    return log.plus(
        root.pow(2).equals(rest) ? logWhole(root).times(Exact.of(2, 0)) : logAtom(rest));
  }

  private static Poly logAtom(BigInteger number) {
    return Poly.of(new Atom.Log(Poly.of(Exact.of(number))));
  }
}
