package dev.argand.core.formula;

import java.util.function.DoubleUnaryOperator;

/** Limits on a real value, used to show that roots and logarithms stay real. */
record Bounds(double low, double high) {
  static final Bounds ALL = new Bounds(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  static final Bounds POSITIVE = new Bounds(0, Double.POSITIVE_INFINITY);
  static final Bounds UNIT = new Bounds(-1, 1);

  Bounds {
    low = Double.isNaN(low) ? Double.NEGATIVE_INFINITY : low;
    high = Double.isNaN(high) ? Double.POSITIVE_INFINITY : high;
  }

  boolean within(Bounds other) {
    return low >= other.low && high <= other.high;
  }

  Bounds meet(Bounds other) {
    return new Bounds(Math.max(low, other.low), Math.min(high, other.high));
  }

  Bounds join(Bounds other) {
    return new Bounds(Math.min(low, other.low), Math.max(high, other.high));
  }

  Bounds monotone(DoubleUnaryOperator function) {
    double a = function.applyAsDouble(low);
    double b = function.applyAsDouble(high);
    return new Bounds(Math.min(a, b), Math.max(a, b));
  }

  Bounds plus(Bounds other) {
    return new Bounds(low + other.low, high + other.high);
  }

  Bounds negate() {
    return new Bounds(-high, -low);
  }

  Bounds abs() {
    return new Bounds(Math.max(0, Math.max(low, -high)), Math.max(-low, high));
  }

  Bounds times(Bounds other) {
    return monotone(x -> product(x, other.low)).join(monotone(x -> product(x, other.high)));
  }

  Bounds reciprocal() {
    if (low >= 0) {
      return new Bounds(1 / high, 1 / Math.abs(low));
    }
    return high <= 0 ? negate().reciprocal().negate() : ALL;
  }

  Bounds wholePower(double exponent) {
    Bounds power =
        (exponent % 2 == 0 ? abs() : this).monotone(x -> Math.pow(x, Math.abs(exponent)));
    return exponent < 0 ? power.reciprocal() : power;
  }

  private static double product(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
  }
}
