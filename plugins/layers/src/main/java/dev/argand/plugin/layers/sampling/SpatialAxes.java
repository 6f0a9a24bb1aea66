package dev.argand.plugin.layers.sampling;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The bookkeeping of axes that changes of resolution share. */
public final class SpatialAxes {
  private SpatialAxes() {}

  /** The spatial axes of a value, which must have some. */
  public static int[] spatial(Node x) {
    if (x.shape().rank() < 2) {
      throw new ArgandException("the input " + x.shape() + " has no spatial axis");
    }
    return IntStream.range(1, x.shape().rank()).toArray();
  }

  /** An axis of size n as two, [n / phases, phases]. */
  static Node split(Node x, int axis, int phases) {
    List<Integer> sizes = new ArrayList<>(x.shape().toList());
    sizes.set(axis, sizes.get(axis) / phases);
    sizes.add(axis + 1, phases);
    return x.reshape(Shape.of(sizes));
  }

  /** An axis and the next as one. */
  static Node merge(Node x, int axis) {
    List<Integer> sizes = new ArrayList<>(x.shape().toList());
    sizes.set(axis, Shape.of(sizes.subList(axis, axis + 2)).size());
    sizes.remove(/* index */ axis + 1);
    return x.reshape(Shape.of(sizes));
  }
}
