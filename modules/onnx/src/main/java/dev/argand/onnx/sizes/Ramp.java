package dev.argand.onnx.sizes;

import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A constant whose entries rise evenly, as positions do; a scalar is one too. Unlike any other
 * table, it can be made anew for each length.
 *
 * @param step NaN where there is only one entry
 */
public record Ramp(double start, double step) {
  private static final double TOLERANCE = 1e-13;

  /** The ramp that an array is, if any. */
  public static Optional<Ramp> of(Tensor array) {
    int last = array.size() - 1;
    double start = array.re(0);
    double step = (array.re(last) - start) / last;
    double allowed = TOLERANCE * (Math.abs(start) + Math.abs(array.re(last)));
    boolean isRamp =
        array.domain() == Domain.REAL
            && Double.isFinite(allowed)
            && IntStream.rangeClosed(1, last)
                .allMatch(at -> Math.abs(start + at * step - array.re(at)) <= allowed);
    return isRamp ? Optional.of(new Ramp(start, step)) : Optional.empty();
  }
}
