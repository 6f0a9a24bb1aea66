package dev.argand.theory.exact;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sum of monomials with exact coefficients: the normal form of a formula in z and its conjugate.
 * Equal forms are equal functions; unequal forms prove nothing.
 */
final class Poly {
  private static final int MAX_TERMS = 300;
  private static final int MAX_PRODUCTS = 2500;
  private static final int MAX_NESTED_TERMS = 4000;
  private static final Comparator<Monomial> ORDER = Comparator.comparingDouble(Monomial::weight);
  static final Poly ZERO = new Poly(Map.of());
  static final Poly ONE = of(Exact.ONE);

  private final Map<Monomial, Exact> terms;
  private final int hash;
  private final int nestedTerms;
  private final boolean usesZ;
  private final boolean usesZBar;
  private @Nullable Poly conjugate;

  private Poly(Map<Monomial, Exact> terms) {
    this.terms = Collections.unmodifiableMap(terms);
    int mixed = 0;
    int nested = terms.size();
    for (var term : terms.entrySet()) {
      Monomial monomial = term.getKey();
      mixed +=
          Integer.rotateLeft((monomial.hashCode() + 1) * (2 * term.getValue().hashCode() + 1), 7);
      nested += monomial.exponent().nestedTerms;
      for (Atom atom : monomial.powers().keySet()) {
        nested += atom.arguments().stream().mapToInt(argument -> argument.nestedTerms).sum();
      }
    }
    TooHard.unless(terms.size() <= MAX_TERMS && nested <= MAX_NESTED_TERMS);
    this.hash = mixed;
    this.nestedTerms = nested;
    this.usesZ = terms.keySet().stream().anyMatch(term -> term.dependsOn(Symbol.Z));
    this.usesZBar = terms.keySet().stream().anyMatch(term -> term.dependsOn(Symbol.Z_BAR));
  }

  static Poly of(Exact number) {
    return of(Monomial.ONE, number);
  }

  static Poly of(Atom atom) {
    return of(new Monomial(Map.of(atom, 1), null), Exact.ONE);
  }

  static Poly of(Monomial monomial, Exact factor) {
    return factor.isZero() ? ZERO : new Poly(Map.of(monomial, factor));
  }

  Map<Monomial, Exact> terms() {
    return terms;
  }

  boolean isZero() {
    return terms.isEmpty();
  }

  boolean dependsOn(Atom variable) {
    return variable.equals(Symbol.Z) ? usesZ : usesZBar;
  }

  boolean isConstant() {
    return !usesZ && !usesZBar;
  }

  boolean isReal() {
    try {
      return equals(conj());
    } catch (TooHard _) {
      return false;
    }
  }

  Exact coefficient(Monomial monomial) {
    return terms.getOrDefault(monomial, Exact.ZERO);
  }

  Optional<Exact> asNumber() {
    return terms.keySet().stream().allMatch(Monomial.ONE::equals)
        ? Optional.of(coefficient(Monomial.ONE))
        : Optional.empty();
  }

  Monomial leading() {
    TooHard.unless(!isZero());
    return Collections.max(terms.keySet(), ORDER);
  }

  Monomial trailing() {
    return Collections.min(terms.keySet(), ORDER);
  }

  Exact scale() {
    return coefficient(leading());
  }

  /** The multiple of this form that all its multiples share. */
  Poly monic() {
    return isZero() ? this : times(scale().inverse());
  }

  /** The multiple of this form that all its positive multiples share. */
  Poly direction() {
    return isZero() ? this : times(scale().magnitude().inverse());
  }

  Poly keeping(Predicate<Monomial> wanted) {
    Map<Monomial, Exact> kept = new LinkedHashMap<>(terms);
    kept.keySet().removeIf(wanted.negate());
    return new Poly(kept);
  }

  Poly plus(Poly other) {
    if (isZero() || other.isZero()) {
      return isZero() ? other : this;
    }
    Map<Monomial, Exact> sum = new LinkedHashMap<>(terms);
    other.addTo(sum, Exact.ONE);
    return new Poly(sum);
  }

  private void addTo(Map<Monomial, Exact> sum, Exact factor) {
    terms.forEach((monomial, value) -> add(sum, monomial, value.times(factor)));
  }

  private static void add(Map<Monomial, Exact> sum, Monomial monomial, Exact value) {
    if (sum.merge(monomial, value, Exact::plus).isZero()) {
      sum.remove(monomial);
    }
  }

  Poly negate() {
    return times(Exact.ONE.negate());
  }

  Poly minus(Poly other) {
    return plus(other.negate());
  }

  Poly times(Exact factor) {
    Map<Monomial, Exact> scaled = new LinkedHashMap<>();
    addTo(scaled, factor);
    return new Poly(scaled);
  }

  Poly times(Poly other) {
    TooHard.unless(terms.size() * other.terms.size() <= MAX_PRODUCTS);
    Map<Monomial, Exact> sum = new LinkedHashMap<>();
    for (var left : terms.entrySet()) {
      for (var right : other.terms.entrySet()) {
        Monomial product = left.getKey().combine(right.getKey(), 1);
        Exact factor = left.getValue().times(right.getValue());
        if (product.exponent().isZero()) {
          add(sum, product, factor);
        } else {
          Logarithms.reduce(product).addTo(sum, factor);
        }
      }
    }
    return new Poly(sum);
  }

  /** A whole power; a negative one only of a form that vanishes on a null set at most. */
  Poly power(int exponent) {
    if (exponent < 0) {
      return reciprocal().power(-exponent);
    }
    if (exponent <= 1) {
      return exponent == 0 ? ONE : this;
    }
    return exponent % 2 == 1 ? times(power(exponent - 1)) : times(this).power(exponent / 2);
  }

  /** One over a form that vanishes on a null set at most. */
  Poly reciprocal() {
    return Fractions.reciprocal(this);
  }

  Poly exp() {
    return Logarithms.reduce(new Monomial(Map.of(), this));
  }

  Poly conj() {
    if (conjugate == null) {
      Map<Monomial, Exact> sum = new LinkedHashMap<>();
      for (var term : terms.entrySet()) {
        Poly product = term.getKey().exponent().conj().exp();
        for (var power : term.getKey().powers().entrySet()) {
          product = product.times(power.getKey().conj().power(power.getValue()));
        }
        product.addTo(sum, term.getValue().conj());
      }
      conjugate = new Poly(sum);
    }
    return conjugate;
  }

  Ball at(Ball z) {
    Ball sum = Ball.ZERO;
    for (var term : terms.entrySet()) {
      Ball product = Ball.of(term.getValue()).times(term.getKey().exponent().at(z).exp());
      for (var power : term.getKey().powers().entrySet()) {
        product = product.times(power.getKey().at(z).power(power.getValue()));
      }
      sum = sum.plus(product);
    }
    return sum;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Poly poly && hash == poly.hash && terms.equals(poly.terms));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
