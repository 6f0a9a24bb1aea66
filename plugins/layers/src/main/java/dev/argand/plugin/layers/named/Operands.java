package dev.argand.plugin.layers.named;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.LayerContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Named values that meet position by position. One without spatial axes applies at every position,
 * and an axis of size 1 all along that axis.
 *
 * @param space the spatial sizes of the result
 */
record Operands(Map<String, Node> values, Shape space) {
  static Operands of(LayerContext context, List<String> names) {
    Map<String, Node> values = new LinkedHashMap<>();
    names.forEach(name -> values.put(name, context.value(name)));
    Shape space = Shape.SCALAR;
    for (Node value : values.values()) {
      Shape own = value.shape().from(1);
      if (own.rank() > 0 && space.rank() > 0 && !agree(own, space)) {
        throw misfit("agree in their spatial sizes, or have no spatial axes", values);
      }
      space = space.broadcast(own);
    }
    return new Operands(values, space);
  }

  private static boolean agree(Shape a, Shape b) {
    return a.rank() == b.rank()
        && IntStream.range(0, a.rank())
            .allMatch(axis -> a.get(axis) == b.get(axis) || a.get(axis) == 1 || b.get(axis) == 1);
  }

  void requireEqualChannels() {
    if (values.values().stream()
            .map(value -> value.shape().get(0))
            .filter(count -> count > 1)
            .distinct()
            .count()
        > 1) {
      throw misfit("have the same number of channels, or one", values);
    }
  }

  /** The values with equally many axes. */
  Map<String, Node> aligned() {
    Map<String, Node> aligned = new LinkedHashMap<>();
    values.forEach((name, value) -> aligned.put(name, value.withRank(space.rank() + 1)));
    return aligned;
  }

  private static ArgandException misfit(String rule, Map<String, Node> values) {
    return new ArgandException(
        values.entrySet().stream()
            .map(value -> value.getKey() + " is " + value.getValue().shape())
            .collect(Collectors.joining(", ", "the values must " + rule + ", but ", "")));
  }
}
