package dev.argand.train.settings;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Options.PlainData;
import java.util.Map;
import java.util.function.UnaryOperator;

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
  PHASE;

  /** A sample. */
  public record Pair(Node input, Node target) {}

  public Pair apply(Pair pair, boolean framed) {
    Shape space = pair.input.shape().from(1);
    if (this == PHASE) {
      require(pair.input.domain() == Domain.COMPLEX, "complex input");
      Node turn = noise(0).map("exp(2 * pi * i * z)");
      boolean complex = pair.target.domain() == Domain.COMPLEX;
      return new Pair(pair.input.times(turn), complex ? pair.target.times(turn) : pair.target);
    }
    require(space.rank() > 0 && !framed, "samples with spatial axes, not a recording");
    Shape targetSpace = pair.target.shape().from(1);
    boolean moves = targetSpace.rank() > 0;
    require(!moves || targetSpace.equals(space), "a target of the input's size, or with no space");
    UnaryOperator<Node> change =
        value -> {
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
    return choose(noise(axis).map("z - 0.5"), value.stride(axis, size - 1, size, -1), value);
  }

  private static Node choose(Node sign, Node notNegative, Node negative) {
    return Node.map("where(s < 0, b, a)", Map.of("s", sign, "a", notNegative, "b", negative));
  }

  /** Layers draw from other streams. */
  private Node noise(int axis) {
    return Node.noise(Shape.SCALAR, Long.MIN_VALUE + 31L * name().hashCode() + axis + (1L << 40));
  }

  private void require(boolean holds, String what) {
    if (!holds) {
      throw new ArgandException("augment: " + PlainData.canonical(name()) + " needs " + what);
    }
  }
}
