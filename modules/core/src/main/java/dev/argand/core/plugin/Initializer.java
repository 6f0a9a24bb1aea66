package dev.argand.core.plugin;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;

/** Makes the first value of a parameter. {@link InitScheme} has those for linear maps. */
@FunctionalInterface
public interface Initializer {
  /** A tensor of this shape and domain, with all its randomness from {@code random}. */
  Tensor create(Shape shape, Domain domain, RandomGenerator random);

  /** Zeros. */
  static Initializer zeros() {
    return constant(0);
  }

  /** The same real number in every entry. */
  static Initializer constant(double value) {
    return constant(new Complex(value, 0));
  }

  /** The same number in every entry. */
  static Initializer constant(Complex value) {
    return (shape, domain, _) ->
        domain == Domain.REAL
            ? Tensor.generateReal(shape, _ -> value.re())
            : Tensor.generateComplex(shape, _ -> value);
  }

  /** Gaussian entries whose mean |w|² is {@code variance}; complex ones have a uniform phase. */
  static Initializer normal(double variance) {
    return (shape, domain, random) -> {
      double deviation = Math.sqrt(variance / domain.parts());
      return eachPart(shape, domain, () -> deviation * random.nextGaussian());
    };
  }

  /** Each real and imaginary part uniform in ±{@code bound}. */
  static Initializer uniform(double bound) {
    return (shape, domain, random) ->
        eachPart(shape, domain, () -> bound * (2 * random.nextDouble() - 1));
  }

  private static Tensor eachPart(Shape shape, Domain domain, DoubleSupplier part) {
    return domain == Domain.REAL
        ? Tensor.generateReal(shape, _ -> part.getAsDouble())
        : Tensor.generateComplex(shape, _ -> new Complex(part.getAsDouble(), part.getAsDouble()));
  }
}
