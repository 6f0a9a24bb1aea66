package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.UnaryOperator;

/**
 * A checked inverse. Running a flow backward only nearly undoes its discrete steps, so the guess x
 * = g(y) is refined by x ← x + g(y) − g(f(x)), whose fixed point has f(x) = y. A result counts only
 * if it gives y back, and if rounding y would not move it: a flow that squeezes many inputs onto
 * one output has no inverse that numbers can hold. Each sample is judged alone.
 *
 * @param forward f, on a batch
 * @param backward g, on a batch
 * @param precision that of both
 * @param outputUnit the size of an output that stands for an input of size 1
 */
public record Inversion(
    UnaryOperator<Tensor> forward,
    UnaryOperator<Tensor> backward,
    Precision precision,
    double outputUnit) {
  private static final double TOLERANCE = 1e-3;
  private static final int MOST_REFINEMENTS = 30;

  /**
   * The inputs that give these outputs, [samples, …], which have the type that f gives.
   *
   * @throws ArgandException if one cannot be found to within a thousandth
   */
  public Tensor of(Tensor given) {
    Tensor guess = backward.apply(given);
    int samples = guess.shape().get(0);
    if (samples == 0) {
      return guess;
    }
    double rounding = 4 * (precision == Precision.SINGLE ? Math.ulp(1f) : Math.ulp(1.0));
    double[] first = guess.toDoubles();
    double[] wanted = given.toDoubles();
    double[] moved = backward.apply(like(given, nudged(wanted, rounding, samples))).toDoubles();
    double[] inputs = first.clone();
    double[] best = first.clone();
    double[] errors = new double[samples];
    Arrays.fill(errors, Double.POSITIVE_INFINITY);
    BitSet open = new BitSet();
    open.set(0, samples);
    int each = first.length / samples;
    for (int round = 0; round < MOST_REFINEMENTS && !open.isEmpty(); round++) {
      Tensor reached = forward.apply(like(guess, inputs));
      double[] outputs = reached.toDoubles();
      double[] back = backward.apply(reached).toDoubles();
      for (int sample : open.stream().toArray()) {
        Sample own = new Sample(sample * each, each);
        double size = own.norm(inputs) + own.norm(wanted) / outputUnit + Double.MIN_NORMAL;
        double miss =
            Math.max(own.distance(back, first), own.distance(outputs, wanted) / outputUnit);
        double error = (miss + own.distance(moved, first)) / size;
        boolean improves = error < errors[sample];
        if (improves) {
          errors[sample] = error;
          System.arraycopy(inputs, own.from, best, own.from, each);
        }
        open.set(sample, improves && miss > rounding * size);
        for (int at = own.from; at < own.from + each; at++) {
          inputs[at] = open.get(sample) ? inputs[at] + first[at] - back[at] : best[at];
        }
      }
    }
    requireSmall(errors);
    return like(guess, best);
  }

  /** The values moved by their rounding, up and down in turn. */
  private static double[] nudged(double[] values, double rounding, int samples) {
    int each = values.length / samples;
    double[] nudged = new double[values.length];
    Arrays.setAll(nudged, at -> values[at] * (1 + (at % each % 2 == 0 ? rounding : -rounding)));
    return nudged;
  }

  private void requireSmall(double[] errors) {
    if (Arrays.stream(errors).anyMatch(error -> error > TOLERANCE)) {
      String problem =
          "the model cannot be inverted at these outputs to within 0.1%: its flow squeezes different"
              + " inputs together, or has too few steps to be run backward";
      throw precision == Precision.SINGLE
          ? new ArgandException(problem, Remedy.DOUBLE_PRECISION)
          : new ArgandException(problem);
    }
  }

  private Tensor like(Tensor model, double[] numbers) {
    return (model.domain() == Domain.COMPLEX
            ? Tensor.interleaved(model.shape(), numbers)
            : Tensor.real(model.shape(), numbers))
        .to(precision);
  }

  /** One sample's place among a batch's numbers. */
  private record Sample(int from, int count) {
    double norm(double[] values) {
      double sum = 0;
      for (int at = from; at < from + count; at++) {
        sum += values[at] * values[at];
      }
      return Math.sqrt(sum);
    }

    double distance(double[] one, double[] other) {
      double sum = 0;
      for (int at = from; at < from + count; at++) {
        sum += (one[at] - other[at]) * (one[at] - other[at]);
      }
      return Math.sqrt(sum);
    }
  }
}
