package dev.argand.theory.construct;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.theory.algebra.Torus;
import dev.argand.theory.construct.Transport.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A growing chain of blocks v · relu(w · x[tap] + b), and where it takes some fields. */
final class Moves {
  private static final LayerSpec FIELD = Layers.fcnn(1, 2, "relu");

  private final Kind kind;
  private final Shape space;
  private final Shape kernel;
  private final int[][] neighbours;
  private final List<LayerSpec> layers = new ArrayList<>();
  private final Map<String, Tensor> weights = new HashMap<>();
  private double[] values;

  Moves(Kind kind, Shape space, double[] values) {
    this.kind = kind;
    this.space = space;
    this.kernel = Shape.of(Collections.nCopies(space.rank(), 2));
    this.neighbours = Torus.neighbours(space, kernel, Collections.nCopies(space.rank(), 0));
    this.values = values.clone();
  }

  double value(int at) {
    return values[at];
  }

  /** The index of the next value along an axis, in the same field. */
  int neighbour(int at, int axis) {
    return read(at, tap(axis));
  }

  private int tap(int axis) {
    return kernel.from(axis + 1).size();
  }

  private int read(int at, int tap) {
    return at - at % neighbours.length + neighbours[at % neighbours.length][tap];
  }

  /** Adds a multiple of its neighbour to each value, and the same constant to all. */
  void mix(int axis, double amount) {
    add(amount, 1, tap(axis), 1 - Arrays.stream(values).min().orElse(0), 1);
  }

  /** One block moves the first knot into place; then one at each knot sets the slope beyond it. */
  void zoom(List<Double> from, List<Double> to) {
    add(to.getFirst() - from.getFirst(), 0, 0, 1, 1);
    double slope = 1;
    for (int knot = 0; knot < from.size(); knot++) {
      double next =
          knot + 1 == from.size()
              ? 1
              : (to.get(knot + 1) - to.get(knot)) / (from.get(knot + 1) - from.get(knot));
      stretch(to.get(knot), next / slope);
      slope = next;
    }
  }

  private void stretch(double pivot, double factor) {
    if (kind == Kind.RESIDUAL) {
      add(factor - 1, 1, 0, -pivot, 1);
      return;
    }
    // Solving for the solver's own growth in a step makes the network exact, not just its flow.
    int steps = 1 + (int) Math.abs(Math.log(factor));
    double growth = Math.pow(factor, 1.0 / steps);
    double h = Math.log(growth);
    for (int round = 0; round < 6; round++) {
      double derivative = 1 + h + h * h / 2 + h * h * h / 6;
      h -= (derivative + h * h * h * h / 24 - growth) / derivative;
    }
    add(h * steps, 1, 0, -pivot, steps);
  }

  private void add(double v, double w, int tap, double b, int steps) {
    String key = layers.size() + ".0.";
    layers.add(
        kind == Kind.RESIDUAL ? Layers.residual(FIELD) : Layers.flow(FIELD).with("steps", steps));
    weights.put(
        key + "0.weight", Tensor.generateReal(kernel.prepend(1, 1), at -> at == tap ? w : 0));
    weights.put(key + "0.bias", Tensor.real(Shape.of(1), b));
    weights.put(
        key + "2.weight", Tensor.real(Shape.of(Collections.nCopies(space.rank() + 2, 1)), v));
    UnaryOperator<double[]> field =
        x ->
            IntStream.range(0, x.length)
                .mapToDouble(at -> v * Math.max(0, w * x[read(at, tap)] + b) / steps)
                .toArray();
    for (int step = 0; step < steps; step++) {
      double[] first = field.apply(values);
      if (kind == Kind.RESIDUAL) {
        values = moved(values, first, 1);
      } else {
        double[] second = field.apply(moved(values, first, 0.5));
        double[] third = field.apply(moved(values, second, 0.5));
        double[] fourth = field.apply(moved(values, third, 1));
        values = moved(values, moved(moved(first, fourth, 1), moved(second, third, 1), 2), 1.0 / 6);
      }
    }
  }

  private static double[] moved(double[] start, double[] direction, double amount) {
    double[] end = new double[start.length];
    Arrays.setAll(end, at -> start[at] + amount * direction[at]);
    return end;
  }

  Network network(Registry registry) {
    return Network.of(
        Model.of(InputSpec.real(space.prepend(1).toArray()).wrapping(), layers), registry, weights);
  }
}
