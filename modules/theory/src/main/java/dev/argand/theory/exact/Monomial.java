package dev.argand.theory.exact;

import dev.argand.core.Complex;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A product of whole powers of atoms and one exponential. */
final class Monomial {
  static final Monomial ONE = new Monomial(Map.of(), null);

  private final Map<Atom, Integer> powers;
  private final @Nullable Poly exponent;
  private final int hash;
  private final double weight;

  Monomial(Map<Atom, Integer> powers, @Nullable Poly exponent) {
    this.powers = Collections.unmodifiableMap(powers);
    this.exponent = exponent == null || exponent.isZero() ? null : exponent;
    double sum = 0;
    int mixed = this.exponent == null ? 0 : this.exponent.hashCode() * 0x9E3779B1;
    for (var power : powers.entrySet()) {
      sum += power.getValue() * scatter(power.getKey().hashCode());
      mixed += power.getValue() * new SplittableRandom(power.getKey().hashCode()).nextInt();
    }
    if (this.exponent != null) {
      for (var term : this.exponent.terms().entrySet()) {
        Complex factor = term.getValue().nearest();
        sum +=
            factor.re() * scatter(term.getKey().hash) + factor.im() * scatter(~term.getKey().hash);
      }
    }
    this.hash = mixed;
    this.weight = sum;
  }

  private static double scatter(int hash) {
    return 1 + new SplittableRandom(hash).nextDouble();
  }

  Map<Atom, Integer> powers() {
    return powers;
  }

  int power(Atom atom) {
    return powers.getOrDefault(atom, 0);
  }

  Poly exponent() {
    return exponent == null ? Poly.ZERO : exponent;
  }

  /** An arbitrary order that multiplication keeps. It steers the algebra; no proof rests on it. */
  double weight() {
    return weight;
  }

  /** The product with {@code other} (sign 1) or the quotient (sign −1), with no rule applied. */
  Monomial combine(Monomial other, int sign) {
    if (other.equals(ONE)) {
      return this;
    }
    Map<Atom, Integer> merged = new LinkedHashMap<>(powers);
    other.powers.forEach((atom, power) -> merged.merge(atom, sign * power, Integer::sum));
    merged.values().removeIf(power -> power == 0);
    TooHard.unless(merged.values().stream().allMatch(power -> Math.abs(power) < 1 << 20));
    return new Monomial(
        merged, sign > 0 ? exponent().plus(other.exponent()) : exponent().minus(other.exponent()));
  }

  Monomial without(Atom atom) {
    Map<Atom, Integer> rest = new LinkedHashMap<>(powers);
    rest.remove(atom);
    return new Monomial(rest, exponent);
  }

  boolean dependsOn(Atom variable) {
    return (exponent != null && exponent.dependsOn(variable))
        || powers.keySet().stream().anyMatch(atom -> atom.dependsOn(variable));
  }

  boolean isConstant() {
    return !dependsOn(Symbol.Z) && !dependsOn(Symbol.Z_BAR);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Monomial monomial
            && hash == monomial.hash
            && powers.equals(monomial.powers)
            && exponent().equals(monomial.exponent()));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
