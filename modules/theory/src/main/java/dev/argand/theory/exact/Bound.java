package dev.argand.theory.exact;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/**
 * The size (1 + |z|)^degree · Π min(1, |g|)^power, up to a constant. The gauges g say how a value
 * behaves near their zeros. With an infinite degree the constant holds on bounded sets only.
 */
record Bound(Map<Poly, Double> gauges, double degree) {
  static final Bound CONSTANT = of(0);

  static Bound of(double degree) {
    return new Bound(Map.of(), degree);
  }

  boolean isLocallyBounded() {
    return gauges.values().stream().allMatch(power -> power >= 0);
  }

  Bound times(Bound other) {
    return new Bound(merge(other, Double::sum), degree + other.degree);
  }

  Bound power(double exponent) {
    return new Bound(
        Map.copyOf(Maps.transformValues(gauges, power -> power * exponent)), degree * exponent);
  }

  /** A size at least as large as both. */
  Bound max(Bound other) {
    return new Bound(merge(other, Math::min), Math.max(degree, other.degree));
  }

  /** A size at most as large as both. */
  Bound min(Bound other) {
    return new Bound(merge(other, Math::max), Math.min(degree, other.degree));
  }

  boolean isWithin(Bound other) {
    return max(other).equals(other);
  }

  private Map<Poly, Double> merge(Bound other, DoubleBinaryOperator rule) {
    Map<Poly, Double> merged = new HashMap<>();
    for (Poly gauge : Sets.union(gauges.keySet(), other.gauges.keySet())) {
      merged.put(
          gauge,
          rule.applyAsDouble(
              gauges.getOrDefault(gauge, 0.0), other.gauges.getOrDefault(gauge, 0.0)));
    }
    merged.values().removeIf(power -> power == 0);
    return merged;
  }
}
