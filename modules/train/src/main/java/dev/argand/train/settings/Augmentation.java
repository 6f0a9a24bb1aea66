package dev.argand.train.settings;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.train.builtin.loss.Peaks;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A random change to each sample, made inside the step's graph. A target with the input's spatial
 * size moves with it, and a complex target turns with it.
 */
public enum Augmentation {
  /** A circular shift along each spatial axis. */
  SHIFT,
  /** A reversal of each spatial axis, half of the time. */
  FLIP,
  /** A common factor of modulus 1. */
  PHASE,
  /** As {@link #FLIP}, but about position 0, as suits a grid that leaves out its far end. */
  CIRCULAR_FLIP,
  /** A swap of the last two spatial axes, half of the time. */
  TRANSPOSE,
  /** A phase that grows along the last axis, as when a carrier is slightly off. */
  FREQUENCY_OFFSET,
  /** White Gaussian noise on the input alone. */
  NOISE;

  /** A sample. */
  public record Pair(Node input, Node target) {}

  public Pair apply(Pair pair, boolean framed, Settings settings) {
    return switch (this) {
      case SHIFT, FLIP, CIRCULAR_FLIP, TRANSPOSE -> moved(pair, framed);
      case PHASE -> turned(pair, noise(0));
      case FREQUENCY_OFFSET -> detuned(pair, settings.get(Keys.AUGMENT_OFFSET));
      case NOISE -> new Pair(noisy(pair.input, settings.get(Keys.AUGMENT_SNR)), pair.target);
    };
  }

  private Pair turned(Pair pair, Node cycles) {
    require(pair.input.domain() == Domain.COMPLEX, "complex input");
    Node turn = cycles.map("exp(2 * pi * i * z)");
    boolean complex = pair.target.domain() == Domain.COMPLEX;
    return new Pair(pair.input.times(turn), complex ? pair.target.times(turn) : pair.target);
  }

  private Pair detuned(Pair pair, double most) {
    Shape space = pair.input.shape().from(1);
    require(space.rank() > 0, "samples with spatial axes");
    boolean turns = pair.target.domain() == Domain.COMPLEX && hasSpace(pair.target, space);
    Node offset = noise(0).map("2 * z - 1").times(most);
    Node cycles = Node.range(space.get(space.rank() - 1)).times(offset);
    return turns
        ? turned(pair, cycles)
        : new Pair(turned(new Pair(pair.input, pair.input), cycles).input, pair.target);
  }

  /**
   * The level is relative to each channel's own power. Box and Muller's formula gives the noise.
   */
  private Node noisy(Node input, List<Double> decibels) {
    int[] axes = Peaks.signalAxes(input);
    Node peak = Peaks.of(input, axes);
    Node rms = input.over(peak).map("abs(z)^2").mean(axes).map("sqrt(abs(z))").times(peak);
    Node ratio =
        noise(0)
            .times(decibels.getLast() - decibels.getFirst())
            .plus(Node.constant(decibels.getFirst()));
    Node gaussian =
        Node.map(
            input.domain() == Domain.REAL
                ? "sqrt(abs(2 * log1p(-u))) * cos(2 * pi * v)"
                : "sqrt(abs(log1p(-u))) * exp(2 * pi * i * v)",
            Map.of("u", noise(input.shape(), 1), "v", noise(input.shape(), 2)));
    return input.plus(gaussian.times(rms.times(ratio.map("exp(-z * log(10) / 20)"))));
  }

  private boolean hasSpace(Node target, Shape space) {
    Shape own = target.shape().from(1);
    require(own.rank() == 0 || own.equals(space), "a target of the input's size, or with no space");
    return own.rank() > 0;
  }

  private Pair moved(Pair pair, boolean framed) {
    Shape space = pair.input.shape().from(1);
    require(space.rank() > 0 && !framed, "samples with spatial axes, not a recording");
    boolean moves = hasSpace(pair.target, space);
    UnaryOperator<Node> change =
        value -> {
          if (this == TRANSPOSE) {
            return transposed(value);
          }
          for (int axis = 1; axis <= space.rank(); axis++) {
            value = this == SHIFT ? shifted(value, axis) : flipped(value, axis);
          }
          return value;
        };
    return new Pair(change.apply(pair.input), moves ? change.apply(pair.target) : pair.target);
  }

  /** One roll for each binary digit of the distance. */
  private Node shifted(Node value, int axis) {
    int size = value.shape().get(axis);
    Node left = noise(axis).times(size);
    for (int digit = Integer.highestOneBit(size - 1); digit > 0; digit /= 2) {
      Node rest = left.minus(Node.constant(digit));
      value = choose(rest, value.roll(axis, digit), value);
      left = choose(rest, rest, left);
    }
    return value;
  }

  private Node flipped(Node value, int axis) {
    int size = value.shape().get(axis);
    Node reversed = value.stride(axis, size - 1, size, -1);
    return choose(
        noise(axis).map("z - 0.5"), this == FLIP ? reversed : reversed.roll(axis, 1), value);
  }

  private Node transposed(Node value) {
    int last = value.shape().rank() - 1;
    require(
        last >= 2 && value.shape().get(last) == value.shape().get(last - 1),
        "two last spatial axes of equal size");
    int[] swapped =
        IntStream.rangeClosed(0, last)
            .map(axis -> axis < last - 1 ? axis : 2 * last - 1 - axis)
            .toArray();
    return choose(noise(0).map("z - 0.5"), value.permute(swapped), value);
  }

  private static Node choose(Node sign, Node notNegative, Node negative) {
    return Node.map("where(s < 0, b, a)", Map.of("s", sign, "a", notNegative, "b", negative));
  }

  private Node noise(int stream) {
    return noise(Shape.SCALAR, stream);
  }

  /** Layers draw from other streams. */
  private Node noise(Shape shape, int stream) {
    return Node.noise(shape, Long.MIN_VALUE + 31L * name().hashCode() + stream + (1L << 40));
  }

  private void require(boolean holds, String what) {
    if (!holds) {
      throw new ArgandException("augment: " + PlainData.canonical(name()) + " needs " + what);
    }
  }
}
