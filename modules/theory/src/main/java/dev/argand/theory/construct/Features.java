package dev.argand.theory.construct;

import dev.argand.core.Complex;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** Ways to place hidden neurons σ(w (u − c)) around the unit disc. Each suits other activations. */
enum Features {
  /** For a function that bends over a distance of about 1, such as a sigmoid. */
  SMOOTH(1.5, 4.5, 0, 1),
  /** For the same functions and a target with fine detail. */
  SHARP(3, 15, 0, 1),
  /** Keeps the poles of tanh outside and an exponential small. */
  GENTLE(0.2, 0.7, 0, 1),
  /** For a function whose only bend is near 0, such as modReLU: the bends lie outside. */
  OUTSIDE(0.5, 1, 1.2, 2),
  /** For the same functions and a rough target: the bends lie inside. */
  INSIDE(0.15, 0.6, 0, 1.8),
  /** For a function that is holomorphic off a cut along the negative reals. */
  CUTS(1, 1, 1.3, 1.3);

  private static final int DIRECTIONS = 4;

  /** σ(weight · u + bias). */
  record Neuron(Complex weight, Complex bias) {}

  private final double leastWeight;
  private final double mostWeight;
  private final double nearest;
  private final double farthest;

  Features(double leastWeight, double mostWeight, double nearest, double farthest) {
    this.leastWeight = leastWeight;
    this.mostWeight = mostWeight;
    this.nearest = nearest;
    this.farthest = farthest;
  }

  List<Neuron> draw(int count, RandomGenerator random) {
    List<Neuron> neurons = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      neurons.add(this == CUTS ? onCut(index, count) : scattered(random));
    }
    return neurons;
  }

  private Neuron scattered(RandomGenerator random) {
    Complex weight =
        Complex.polar(random.nextDouble(leastWeight, mostWeight), random.nextDouble(2 * Math.PI));
    Complex centre =
        Complex.polar(
            Math.sqrt(random.nextDouble(nearest * nearest, farthest * farthest)),
            random.nextDouble(2 * Math.PI));
    return new Neuron(weight, weight.times(centre).times(-1));
  }

  /**
   * Evenly spaced parallel cuts cross the disc in a few directions, from branch points outside it
   * on alternate sides. Their small jumps add up to what is not holomorphic in the target.
   */
  private Neuron onCut(int index, int count) {
    int line = index / DIRECTIONS;
    double side = line % 2 == 0 ? 1 : -1;
    double level = 2 * (line + 0.5) / Math.ceilDiv(count, DIRECTIONS) - 1;
    return new Neuron(
        Complex.polar(side, Math.PI * (index % DIRECTIONS + 0.1) / DIRECTIONS),
        new Complex(-nearest, -side * level));
  }
}
