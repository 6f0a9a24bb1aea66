package dev.argand.theory.construct;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.InputSpec;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;

/**
 * The inputs whose every real number lies between two limits.
 *
 * @param low the lower limit
 * @param high the upper limit
 */
public record Box(double low, double high) {
  private static final int NUMBERS_SAMPLED = 16_384;

  /** Checks the limits. */
  public Box {
    if (!(low < high && Double.isFinite(high - low))) {
      throw new ArgandException(
          "a box needs finite limits, the lower one first, not " + low + " and " + high);
    }
  }

  /** Random inputs: half of them corners, where errors are often largest. */
  Tensor sample(InputSpec input, long seed) {
    int size = input.shape().size();
    Shape shape = input.shape().prepend(Math.clamp(NUMBERS_SAMPLED / size, 8, 256));
    SplittableRandom random = new SplittableRandom(seed);
    IntToDoubleFunction number =
        index ->
            index / size % 2 == 0
                ? random.nextDouble(low, high)
                : random.nextBoolean() ? low : high;
    return input.domain() == Domain.REAL
        ? Tensor.generateReal(shape, number)
        : Tensor.generateComplex(
            shape, index -> new Complex(number.applyAsDouble(index), number.applyAsDouble(index)));
  }
}
