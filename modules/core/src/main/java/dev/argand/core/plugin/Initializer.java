package dev.argand.core.plugin;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.numerics.Orthonormal;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;

/** Makes the first value of a parameter. {@link Scheme} has those for linear maps. */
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

  /** The ways to start a linear map of shape [out, in / groups, *kernel], real or complex. */
  enum Scheme implements Initializer {
    /** Each part uniform in ±1/√fan-in, as in PyTorch's dense layers. The default. */
    UNIFORM,
    /** Gaussian with mean |w|² = 1 / fan-in. */
    LECUN,
    /** Gaussian with mean |w|² = 2 / fan-in. */
    HE,
    /** Gaussian with mean |w|² = 2 / (fan-in + fan-out). */
    GLOROT,
    /** Output channel o copies input channel o mod in, plus noise a tenth the size of LeCun's. */
    NEAR_IDENTITY,
    /** Random orthonormal rows in each group, or columns if they are fewer. */
    UNITARY,
    /** Zeros. */
    ZEROS;

    /** The option {@code init}, by which a user chooses for one layer or, under train, for all. */
    public static final Option<Scheme> OPTION = Option.choice("init", Scheme.class).optional();

    @Override
    public Tensor create(Shape shape, Domain domain, RandomGenerator random) {
      return forKernel(1, 0).create(shape, domain, random);
    }

    /** This scheme for a convolution; see {@link LayerContext#weight(String, Shape, int, int)}. */
    public Initializer forKernel(int groups, int identityTap) {
      return (shape, domain, random) -> {
        double fanIn = shape.from(1).size();
        int taps = shape.from(Math.min(2, shape.rank())).size();
        double fanOut = (double) shape.get(0) / groups * taps;
        Initializer entries =
            switch (this) {
              case UNIFORM -> Initializer.uniform(1 / Math.sqrt(fanIn));
              case LECUN, UNITARY -> Initializer.normal(1 / fanIn);
              case HE -> Initializer.normal(2 / fanIn);
              case GLOROT -> Initializer.normal(2 / (fanIn + fanOut));
              case NEAR_IDENTITY -> Initializer.normal(0.01 / fanIn);
              case ZEROS -> Initializer.zeros();
            };
        Tensor drawn = entries.create(shape, domain, random);
        return switch (this) {
          case NEAR_IDENTITY -> plusIdentity(drawn, groups, taps, identityTap);
          case UNITARY -> Orthonormal.of(drawn, groups);
          default -> drawn;
        };
      };
    }

    private static Tensor plusIdentity(Tensor noise, int groups, int taps, int tap) {
      Shape shape = noise.shape();
      int inputs = shape.from(1).size() / taps;
      Tensor.Builder sum = Tensor.builder(shape, noise.domain(), Precision.DOUBLE);
      sum.write(0, noise, 0, noise.size());
      for (int out = 0; out < shape.get(0); out++) {
        int index = (out * inputs + out % (shape.get(0) / groups) % inputs) * taps + tap;
        sum.set(index, noise.re(index) + 1, noise.im(index));
      }
      return sum.build();
    }
  }
}
