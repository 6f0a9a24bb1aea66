package dev.argand.job.simulation;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.data.Data;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Burgers' equation, ∂u/∂t + u ∂u/∂x = ν ∂²u/∂x², on a ring of length 1, from a few random waves.
 *
 * <p>No steps in time are taken. By the Cole–Hopf transform, u(x, t) is the mean of the speed (x −
 * y) / t over all origins y, weighted by exp(−(U(y) + (x − y)² / 2t) / 2ν), where U is an integral
 * of the first state.
 */
public final class Burgers {
  static final double VISCOSITY = 0.01;
  static final double TIME = 0.25;

  private static final int POINTS = 64;
  private static final int FINE_POINTS = 256;
  private static final int WAVES = 4;
  private static final double AMPLITUDE = 0.5;

  /** Origins further than a whole turn away have no weight to speak of. */
  private static final double[] SPREAD =
      IntStream.rangeClosed(-FINE_POINTS, FINE_POINTS)
          .mapToDouble(steps -> (double) steps / FINE_POINTS)
          .map(distance -> Math.exp(-distance * distance / (4 * VISCOSITY * TIME)))
          .toArray();

  private Burgers() {}

  /** The first states {@code x} and the last {@code y}, and both on a finer grid. */
  public static Map<String, Data> simulate(int count, Random random) {
    List<Tensor> first = new ArrayList<>();
    List<Tensor> last = new ArrayList<>();
    for (int sample = 0; sample < count; sample++) {
      Tensor waves = Signals.noise(WAVES, AMPLITUDE * Math.sqrt(2), random);
      first.add(series(waves, wave -> new Complex(1.0 / wave, 0)));
      last.add(evolved(series(waves, wave -> new Complex(0, -1 / (2 * Math.PI * wave * wave)))));
    }
    return ImmutableMap.of(
        "x", Signals.stack(first.stream().map(Burgers::coarse).toList()),
        "y", Signals.stack(last.stream().map(Burgers::coarse).toList()),
        "x_fine", Signals.stack(first),
        "y_fine", Signals.stack(last));
  }

  /** The real part of the sum of the waves 1, 2, …, each times a factor, on the fine grid. */
  private static Tensor series(Tensor waves, IntFunction<Complex> factor) {
    return Tensor.generateReal(
        Shape.of(FINE_POINTS),
        at -> {
          double sum = 0;
          for (int wave = 1; wave <= WAVES; wave++) {
            Complex turn = Complex.polar(1, 2 * Math.PI * wave * at / FINE_POINTS);
            sum += waves.get(wave - 1).times(factor.apply(wave)).times(turn).re();
          }
          return sum;
        });
  }

  private static Tensor evolved(Tensor integral) {
    double[] heat =
        Arrays.stream(integral.toDoubles()).map(u -> Math.exp(-u / (2 * VISCOSITY))).toArray();
    return Tensor.generateReal(
        integral.shape(),
        at -> {
          double moment = 0;
          double total = 0;
          for (int steps = -FINE_POINTS; steps <= FINE_POINTS; steps++) {
            double weight =
                SPREAD[steps + FINE_POINTS] * heat[Math.floorMod(at - steps, FINE_POINTS)];
            moment += weight * steps;
            total += weight;
          }
          return moment / total / FINE_POINTS / TIME;
        });
  }

  private static Tensor coarse(Tensor fine) {
    return Tensor.generateReal(Shape.of(POINTS), at -> fine.re(at * (FINE_POINTS / POINTS)));
  }
}
