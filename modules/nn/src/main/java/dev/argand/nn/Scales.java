package dev.argand.nn;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import java.util.List;

/**
 * The size of each channel in the user's units: the layers see the data divided by it.
 *
 * @param byChannel a positive number for each channel; empty for no scaling
 */
public record Scales(List<Double> byChannel) {
  /** No scaling. */
  public static final Scales NONE = new Scales(List.of());

  /** Checks that each is positive and finite. */
  public Scales {
    byChannel = List.copyOf(byChannel);
    if (!byChannel.stream().allMatch(scale -> scale > 0 && Double.isFinite(scale))) {
      throw new ArgandException("scales must be positive and finite, not " + byChannel);
    }
  }

  /** From the user's units to the layers'. */
  public Node divide(Node value) {
    return byChannel.isEmpty() ? value : value.over(column(value));
  }

  /** From the layers' units to the user's. */
  public Node multiply(Node value) {
    return byChannel.isEmpty() ? value : value.times(column(value));
  }

  private Node column(Node like) {
    return Node.constant(Tensor.generateReal(Shape.of(byChannel.size()), byChannel::get))
        .withRank(like.shape().rank());
  }
}
