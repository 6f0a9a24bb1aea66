package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Pooling;
import dev.argand.nn.Trace.Mode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Searches for a counterexample to what a pooling claims. */
final class PoolingProperties {
  static final int VALUES = 6;

  private static final Shape ONE_SAMPLE = Shape.of(1, 1, VALUES);
  private static final int TRIALS = 12;
  private static final int HALVINGS = 20;
  private static final int NEWTON_STEPS = 200;

  private final Probe probe;
  private final Domain input;
  private final Domain output;

  PoolingProperties(Specimen specimen) {
    probe = specimen.reference(Mode.PREDICTION);
    input = specimen.input().domain();
    output = specimen.cotangent().domain();
  }

  void check(Pooling.Property claim) {
    SplittableRandom random = new SplittableRandom(3);
    switch (claim) {
      case PERMUTATION_INVARIANT -> permutations(random);
      case LIPSCHITZ -> slopes(random);
      case ONTO -> range(random);
      case NEAR_MAXIMUM -> excess(random);
    }
  }

  /** On values far apart, a constant is a tiny share of their size. */
  private void excess(SplittableRandom random) {
    for (int trial = 0; trial < TRIALS; trial++) {
      Tensor values = scaled(1e6, random);
      double largest = IntStream.range(0, VALUES).mapToDouble(values::re).max().orElseThrow();
      double excess = pool(values).re() - largest;
      assertTrue(
          input == Domain.REAL && excess >= 0 && excess <= 100,
          values + " give " + excess + " more than the largest");
    }
  }

  private Complex pool(Tensor values) {
    return probe.run(values).output().get(0);
  }

  private void permutations(SplittableRandom random) {
    List<Complex> equalModuli =
        List.of(
            new Complex(3, 4),
            new Complex(3, -4),
            new Complex(-3, 4),
            new Complex(0, 5),
            new Complex(0, -5),
            new Complex(-3, -4));
    Tensor ties = Tensors.of(ONE_SAMPLE, input, equalModuli::get);
    for (Tensor values : List.of(Tensors.random(ONE_SAMPLE, input, random), ties)) {
      List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5));
      for (int trial = 0; trial < TRIALS; trial++) {
        Collections.shuffle(order, random);
        Tensor shuffled = Tensors.of(ONE_SAMPLE, input, index -> values.get(order.get(index)));
        Tensors.assertClose(
            probe.run(values).output(),
            probe.run(shuffled).output(),
            NetworkChecks.DOUBLE,
            values + " in the order " + order);
      }
    }
  }

  /** No slope, however short the step and large or small the values, may dwarf the ordinary. */
  private void slopes(SplittableRandom random) {
    double ordinary = steepest(1, 0, random);
    for (double scale : new double[] {1e-6, 1, 1e6}) {
      double slope = steepest(scale, HALVINGS, random);
      assertTrue(
          slope <= 100 * ordinary,
          "the slope is about %.3g at ordinary values, but reaches %.3g at values near %s"
              .formatted(ordinary, slope, scale));
    }
  }

  /** Halving a segment, and keeping the half that changes more, closes in on a jump. */
  private double steepest(double scale, int halvings, SplittableRandom random) {
    double steepest = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Tensor from = scaled(scale, random);
      Tensor step = scaled(2 * scale, random);
      Complex first = pool(from);
      Complex last = pool(Tensors.plus(from, 1, step));
      double length = 1;
      for (int halving = 0; halving < halvings; halving++) {
        length /= 2;
        Tensor middle = Tensors.plus(from, length, step);
        Complex between = pool(middle);
        if (between.minus(first).abs() > between.minus(last).abs()) {
          last = between;
        } else {
          from = middle;
          first = between;
        }
      }
      double distance = length * Math.sqrt(Tensors.dot(step, step));
      steepest = Math.max(steepest, first.minus(last).abs() / distance);
    }
    return steepest;
  }

  private Tensor scaled(double scale, SplittableRandom random) {
    Tensor values = Tensors.random(ONE_SAMPLE, input, random);
    return Tensors.of(ONE_SAMPLE, input, index -> values.get(index).times(scale));
  }

  private void range(SplittableRandom random) {
    for (double size : new double[] {0, 0.01, -0.01, 1, -1, 1000, -1000}) {
      Complex target = new Complex(size, input == Domain.REAL ? 0 : -0.5 * size);
      assertTrue(
          Stream.of(
                  Tensors.of(ONE_SAMPLE, input, _ -> target), scaled(1, random), scaled(1, random))
              .anyMatch(start -> reaches(start, target)),
          "no values were found that give " + target);
    }
  }

  /** Newton's method along the gradient of the squared miss. */
  private boolean reaches(Tensor start, Complex target) {
    Tensor values = start;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      Complex miss = pool(values).minus(target);
      if (miss.abs() <= 1e-6 * (1 + target.abs())) {
        return true;
      }
      Tensor gradient =
          probe.run(values, Tensors.of(Shape.of(1, 1), output, _ -> miss)).inputGradient();
      values =
          Tensors.plus(
              values, -miss.abs() * miss.abs() / Tensors.dot(gradient, gradient), gradient);
    }
    return false;
  }
}
