package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Initializer;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Makes and compares the tensors of a test. */
public final class Tensors {
  private Tensors() {}

  /** Entries computed by index, in double precision; a real tensor takes their real parts. */
  public static Tensor of(Shape shape, Domain domain, IntFunction<Complex> entry) {
    Tensor values = Tensor.generateComplex(shape, entry);
    return domain == Domain.REAL ? values.realPart() : values;
  }

  /** Gaussian entries whose mean |z|² is 1. */
  public static Tensor random(Shape shape, Domain domain, RandomGenerator random) {
    return Initializer.normal(1).create(shape, domain, random);
  }

  /** a + factor · b. */
  public static Tensor plus(Tensor a, double factor, Tensor b) {
    return of(a.shape(), a.domain(), index -> a.get(index).plus(b.get(index).times(factor)));
  }

  /** The real inner product: the sum of Re(conj(a) b). */
  public static double dot(Tensor a, Tensor b) {
    return IntStream.range(0, a.size())
        .mapToDouble(index -> a.re(index) * b.re(index) + a.im(index) * b.im(index))
        .sum();
  }

  /** Whether all entries are within {@code tolerance} · max(1, largest expected modulus). */
  public static boolean isClose(Tensor expected, Tensor actual, double tolerance) {
    return expected.shape().equals(actual.shape()) && mismatch(expected, actual, tolerance) < 0;
  }

  /** Fails, naming {@code what} and the first entry at fault, unless {@link #isClose} holds. */
  public static void assertClose(Tensor expected, Tensor actual, double tolerance, String what) {
    assertEquals(expected.shape(), actual.shape(), what);
    int index = mismatch(expected, actual, tolerance);
    if (index >= 0) {
      fail(
          "%s: entry %s of %s is %s, not %s"
              .formatted(what, index, actual.shape(), actual.get(index), expected.get(index)));
    }
  }

  private static int mismatch(Tensor expected, Tensor actual, double tolerance) {
    double scale = 1;
    for (int index = 0; index < expected.size(); index++) {
      double modulus = expected.get(index).abs();
      scale = Double.isFinite(modulus) ? Math.max(scale, modulus) : scale;
    }
    for (int index = 0; index < expected.size(); index++) {
      if (!isWithin(expected.get(index), actual.get(index), tolerance * scale)) {
        return index;
      }
    }
    return -1;
  }

  /** False if either is not finite. */
  static boolean isWithin(Complex expected, Complex actual, double distance) {
    double error = expected.minus(actual).abs();
    return Double.isFinite(error) && error <= distance;
  }
}
