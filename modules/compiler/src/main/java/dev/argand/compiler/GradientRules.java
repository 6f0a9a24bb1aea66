package dev.argand.compiler;

import com.google.common.collect.Maps;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The gradient of each primitive at each of its inputs. */
final class GradientRules {
  /** No formula can spell this name. */
  private static final String COTANGENT = "∂";

  private record Use(Formula formula, Map<String, Domain> domains) {}

  private final Map<Use, Map<String, Formula>> derivatives = new HashMap<>();
  private final Map<Node, int[]> starts = new HashMap<>();

  /** The term for input {@code index}; empty if the value does not depend smoothly on it. */
  Optional<Node> pullback(Node node, int index, Node g) {
    Node input = node.inputs().get(index);
    Node first = node.inputs().getFirst();
    Node last = node.inputs().getLast();
    return switch (node.primitive()) {
      case Primitive.Elementwise map ->
          elementwise(node, map, index, g).map(term -> sumTo(term, input.shape()));
      case Primitive.Scatter scatter -> Optional.of(g.view(scatter.maps().get(index)));
      case Primitive.Concat(int axis) ->
          Optional.of(
              g.stride(
                  axis,
                  starts.computeIfAbsent(node, joined -> starts(joined, axis))[index],
                  input.shape().get(axis),
                  1));
      case Primitive.Reshape() -> Optional.of(g.reshape(input.shape()));
      case Primitive.Sum(), Primitive.BatchSum() -> Optional.of(g.broadcastTo(input.shape()));
      case Primitive.Max() -> {
        Map<String, Node> values = new HashMap<>(Map.of("x", input, "top", node));
        values.put("share", g.over(sumTo(Node.map("where(x == top, 1, 0)", values), node.shape())));
        yield Optional.of(Node.map("where(x == top, share, 0)", values));
      }
      case Primitive.Contract(String left, String right, String result) ->
          Optional.of(
              index == 0
                  ? Node.contract(result + "," + right + "->" + left, g, last.conj())
                  : Node.contract(left + "," + result + "->" + right, first.conj(), g));
      case Primitive.Convolve(Convolution geometry) ->
          Optional.of(
              index == 0
                  ? g.convolveTransposed(last.conj(), geometry, first.shape())
                  : geometry.weightGradient(first, g, last.shape()));
      case Primitive.Correlate(Convolution geometry) ->
          Optional.of(
              index == 0
                  ? last.convolveTransposed(g.conj(), geometry, first.shape())
                  : first.convolve(g, geometry));
      case Primitive.Fourier sums -> Optional.of(g.fft(sums.adjoint()));
      case Primitive.Gather(int axis) ->
          index == 0
              ? Optional.of(g.scatterAdd(axis, last, first.shape().get(axis)))
              : Optional.empty();
      case Primitive.ScatterAdd(int axis) ->
          index == 0 ? Optional.of(g.gather(axis, last)) : Optional.empty();
      case Primitive.SortOrder _ -> Optional.empty();
      case Primitive.Input _,
          Primitive.Variable _,
          Primitive.Constant _,
          Primitive.BatchSize _,
          Primitive.Noise _,
          Primitive.View _,
          Primitive.Argument _,
          Primitive.Scan _,
          Primitive.ScanResult _,
          Primitive.Detach _ ->
          throw new IllegalArgumentException("no rule for " + node);
    };
  }

  private Optional<Node> elementwise(Node node, Primitive.Elementwise map, int index, Node g) {
    Map<String, Node> values = new HashMap<>();
    for (int position = 0; position < map.names().size(); position++) {
      values.put(map.names().get(position), node.inputs().get(position));
    }
    // A gradient's own formula has a cotangent among its variables already.
    String cotangent = COTANGENT;
    while (values.containsKey(cotangent)) {
      cotangent += COTANGENT;
    }
    Formula seed = new Formula.Variable(cotangent);
    Use use = new Use(map.formula(), Map.copyOf(Maps.transformValues(values, Node::domain)));
    Formula derivative =
        derivatives
            .computeIfAbsent(use, key -> FormulaGradient.pullback(key.formula, seed, key.domains))
            .get(map.names().get(index));
    values.put(cotangent, g);
    return Optional.ofNullable(derivative)
        .map(formula -> Node.map(formula, values).broadcastTo(node.shape()));
  }

  private static int[] starts(Node joined, int axis) {
    List<Node> parts = joined.inputs();
    int[] starts = new int[parts.size()];
    for (int index = 1; index < starts.length; index++) {
      starts[index] = starts[index - 1] + parts.get(index - 1).shape().get(axis);
    }
    return starts;
  }

  /** The adjoint of broadcasting. */
  private static Node sumTo(Node value, Shape shape) {
    int extra = value.shape().rank() - shape.rank();
    return value
        .sum(
            IntStream.range(0, value.shape().rank())
                .filter(axis -> axis < extra || shape.get(axis - extra) == 1)
                .toArray())
        .reshape(shape);
  }
}
