package dev.argand.nn.internal;

import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Lets a strided model take any size. An encoder and decoder of stride 2 turn 101 instants into
 * 102, which a skip connection cannot add to its 101. So the input is followed by zeros up to a
 * size that the strides divide as they do the declared one, and the outputs for those are dropped.
 *
 * @param reach the model's, by spatial axis
 * @param extra the zeros that follow each axis
 */
public record StridePadding(List<Reach> reach, List<Integer> extra) {
  /** The padding for an input; empty if it needs none. A periodic axis gets none. */
  public static Optional<StridePadding> of(Shape given, Shape declared, List<Reach> reach) {
    List<Integer> extra = new ArrayList<>();
    for (int axis = 1; axis < declared.rank() && given.rank() == declared.rank(); axis++) {
      Reach along = reach.get(axis - 1);
      extra.add(
          along.wraps() ? 0 : Math.floorMod(declared.get(axis) - given.get(axis), along.period()));
    }
    return Optional.of(new StridePadding(reach, extra))
        .filter(_ -> extra.stream().anyMatch(zeros -> zeros > 0));
  }

  /** The input with its zeros. */
  public Node pad(Node input) {
    for (int axis = 1; axis <= extra.size(); axis++) {
      input = input.pad(axis, 0, extra.get(axis - 1), false);
    }
    return input;
  }

  /** The output without the positions that lie within the zeros. */
  public Node crop(Node output) {
    for (int axis = 1; axis <= extra.size() && output.shape().rank() == extra.size() + 1; axis++) {
      Reach along = reach.get(axis - 1);
      int surplus = extra.get(axis - 1) * along.outputs() / along.period();
      output = output.slice(axis, 0, Math.max(1, output.shape().get(axis) - surplus));
    }
    return output;
  }
}
