package dev.argand.theory.algebra;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.List;
import java.util.Locale;

/** The constants, powers and spellings of numbers that the constructions share. */
public final class Numbers {
  public static final Complex ZERO = new Complex(0, 0);
  public static final Complex ONE = new Complex(1, 0);

  private Numbers() {}

  public static Complex power(Complex base, int exponent) {
    return Complex.polar(
        Math.pow(base.abs(), exponent), exponent * Math.atan2(base.im(), base.re()));
  }

  /** Samples of one channel. */
  public static Tensor column(List<Complex> values) {
    return Tensor.generateComplex(Shape.of(values.size(), 1), values::get);
  }

  public static String brief(double value) {
    return String.format(Locale.ROOT, "%.2g", value);
  }
}
