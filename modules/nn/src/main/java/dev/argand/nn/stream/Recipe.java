package dev.argand.nn.stream;

import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/**
 * How to compute a span of a node from as little of its inputs as will do. A primitive that has no
 * rule here is computed whole and then cut, which is slower and never wrong.
 *
 * @param reads what it needs
 * @param make gives the span from those, in their order
 */
record Recipe(List<Read> reads, Function<List<Node>, Node> make) {
  /** A span of a node. */
  record Read(Node node, Span span) {}

  static Recipe of(Node node, Span wanted) {
    if (node.primitive() instanceof Primitive.View(IndexMap map)) {
      return view(node, map, wanted);
    }
    if (wanted.isAll()) {
      return whole(node, wanted);
    }
    int axis = wanted.axis();
    List<Node> inputs = node.inputs();
    return switch (node.primitive()) {
      case Primitive.Detach _ ->
          new Recipe(List.of(new Read(inputs.getFirst(), wanted)), List::getFirst);
      case Primitive.Elementwise _ ->
          alongside(
              node, wanted, input -> axis + inputs.get(input).shape().rank() - node.shape().rank());
      case Primitive.Contract(String left, String right, String result) ->
          alongside(
              node, wanted, input -> (input == 0 ? left : right).indexOf(result.charAt(axis)));
      case Primitive.Sum _, Primitive.Max _ when node.shape().get(axis) > 1 ->
          alongside(node, wanted, _ -> axis);
      case Primitive.Fourier sums when sums.axis() != axis -> alongside(node, wanted, _ -> axis);
      case Primitive.Concat(int joined) ->
          joined == axis ? pieces(node, wanted) : alongside(node, wanted, _ -> axis);
      case Primitive.Reshape _ -> reshape(node, wanted);
      case Primitive.Scatter(List<IndexMap> maps) -> scatter(node, maps, wanted);
      case Primitive.Convolve(Convolution geometry)
          when axis > 0 && !geometry.axes().get(axis - 1).circular() ->
          convolution(node, geometry, wanted);
      default -> whole(node, wanted);
    };
  }

  private static Recipe whole(Node node, Span wanted) {
    return new Recipe(
        node.inputs().stream().map(input -> new Read(input, Span.ALL)).toList(),
        inputs -> wanted.of(inputs.equals(node.inputs()) ? node : node.withInputs(inputs)));
  }

  /**
   * Each position reads the same position of the inputs.
   *
   * @param axisOf gives an input's axis for the positions, or a negative number if it has none
   */
  private static Recipe alongside(Node node, Span wanted, IntUnaryOperator axisOf) {
    List<Read> reads = new ArrayList<>();
    for (Node input : node.inputs()) {
      int axis = axisOf.applyAsInt(reads.size());
      // At a single position a weight looks like a signal, but all lengths should have one graph.
      boolean moves =
          axis >= 0
              && input.shape().get(axis) == node.shape().get(wanted.axis())
              && (input.isBatched() || input.shape().get(axis) > 1);
      reads.add(new Read(input, moves ? wanted.along(axis) : Span.ALL));
    }
    return new Recipe(reads, inputs -> node.resized(wanted.axis(), wanted.length(), inputs));
  }

  private static Recipe pieces(Node node, Span wanted) {
    List<Read> reads = new ArrayList<>();
    int start = 0;
    for (Node input : node.inputs()) {
      int size = input.shape().get(wanted.axis());
      int from = Math.max(0, wanted.from() - start);
      int to = Math.min(size, wanted.to() - start);
      if (from < to) {
        reads.add(new Read(input, new Span(wanted.axis(), from, to)));
      }
      start += size;
    }
    return new Recipe(reads, inputs -> like(node, Node.concat(wanted.axis(), inputs)));
  }

  /** The complex pieces of a complex node may all have been left out. */
  private static Node like(Node node, Node part) {
    return part.domain() == node.domain() ? part : part.toComplex();
  }

  /** The axis is followed if it is an axis of the input, alone or merged with later ones. */
  private static Recipe reshape(Node node, Span wanted) {
    Node input = node.inputs().getFirst();
    int size = node.shape().get(wanted.axis());
    for (int axis = 0; axis < input.shape().rank(); axis++) {
      int steps = input.shape().get(axis);
      if (steps > 1
          && size % steps == 0
          && input.shape().from(axis).size() == node.shape().from(wanted.axis()).size()) {
        int each = size / steps;
        Span read = new Span(axis, wanted.from() / each, Math.ceilDiv(wanted.to(), each));
        Span made = new Span(wanted.axis(), read.from() * each, read.to() * each);
        Shape shape = node.shape().with(wanted.axis(), made.length());
        return new Recipe(
            List.of(new Read(input, read)),
            inputs -> wanted.of(inputs.getFirst().reshape(shape), made));
      }
    }
    return whole(node, wanted);
  }

  /** Even the whole of a view may read little of its base, as a slice does. */
  private static Recipe view(Node node, IndexMap map, Span wanted) {
    Node base = node.inputs().getFirst();
    if (base.shape().rank() == 0) {
      return whole(node, wanted);
    }
    IndexMap cut = wanted.isAll() ? map : cut(map, wanted);
    boolean walks = !wanted.isAll() && map.axes().get(wanted.axis()).step() != 0;
    Span read =
        reached(cut, walks ? map.axes().get(wanted.axis()).along() : base.shape().rank() - 1);
    IndexMap moved = moved(cut, read.axis(), -read.from());
    return new Recipe(List.of(new Read(base, read)), inputs -> inputs.getFirst().view(moved));
  }

  private static Recipe scatter(Node node, List<IndexMap> maps, Span wanted) {
    List<Read> reads = new ArrayList<>();
    List<IndexMap> cuts = new ArrayList<>();
    for (int index = 0; index < maps.size(); index++) {
      Span landing = landing(maps.get(index), wanted);
      if (landing.isAll() || landing.length() > 0) {
        reads.add(new Read(node.inputs().get(index), landing));
        cuts.add(landing.isAll() ? maps.get(index) : cut(maps.get(index), landing));
      }
    }
    if (reads.isEmpty()) {
      return zeros(node, wanted);
    }
    Span made = cuts.stream().map(map -> reached(map, wanted.axis())).reduce(wanted, Span::hull);
    Shape shape = node.shape().with(wanted.axis(), made.length());
    List<IndexMap> moved = cuts.stream().map(map -> moved(map, made.axis(), -made.from())).toList();
    return new Recipe(
        reads, inputs -> like(node, wanted.of(Node.scatter(shape, inputs, moved), made)));
  }

  /** The entries of a scattered value that may land in a span of the result. */
  private static Span landing(IndexMap map, Span target) {
    for (int axis = map.axes().size() - 1; axis >= 0; axis--) {
      IndexMap.Axis walk = map.axes().get(axis);
      if (walk.along() == target.axis() && walk.step() > 0) {
        Span first = reached(cut(map, new Span(axis, 0, 1)), target.axis());
        return new Span(
            axis,
            Math.max(0, Math.ceilDiv(target.from() - first.to() + 1, walk.step())),
            Math.min(walk.size(), Math.ceilDiv(target.to() - first.from(), walk.step())));
      }
    }
    return Span.ALL;
  }

  private static Recipe convolution(Node node, Convolution geometry, Span wanted) {
    Node input = node.inputs().getFirst();
    Node weights = node.inputs().getLast();
    int axis = wanted.axis();
    Convolution.Axis along = geometry.axes().get(axis - 1);
    int taps = (weights.shape().get(axis + 1) - 1) * along.dilation() + 1;
    int from = wanted.from() * along.stride() - along.before();
    int to = (wanted.to() - 1) * along.stride() - along.before() + taps;
    Span read = new Span(axis, Math.max(0, from), Math.min(input.shape().get(axis), to));
    if (read.length() <= 0) {
      return zeros(node, wanted);
    }
    List<Convolution.Axis> axes = new ArrayList<>(geometry.axes());
    axes.set(
        axis - 1,
        new Convolution.Axis(
            along.stride(), along.dilation(), read.from() - from, to - read.to(), false));
    Convolution narrow = new Convolution(axes, geometry.groups());
    return new Recipe(
        List.of(new Read(input, read), new Read(weights, Span.ALL)),
        inputs -> inputs.getFirst().convolve(inputs.getLast(), narrow));
  }

  private static Recipe zeros(Node node, Span wanted) {
    Shape shape = node.shape().with(wanted.axis(), wanted.length());
    return new Recipe(List.of(), _ -> like(node, Node.constant(0)).broadcastTo(shape));
  }

  /** The map of a span of a view. */
  private static IndexMap cut(IndexMap map, Span span) {
    IndexMap.Axis walk = map.axes().get(span.axis());
    List<IndexMap.Axis> axes = new ArrayList<>(map.axes());
    axes.set(span.axis(), new IndexMap.Axis(span.length(), walk.along(), walk.step()));
    IndexMap shorter = new IndexMap(map.origin(), axes);
    return walk.step() == 0 ? shorter : moved(shorter, walk.along(), span.from() * walk.step());
  }

  private static IndexMap moved(IndexMap map, int baseAxis, int distance) {
    List<Integer> origin = new ArrayList<>(map.origin());
    origin.set(baseAxis, origin.get(baseAxis) + distance);
    return new IndexMap(origin, map.axes());
  }

  /** What a map touches along an axis of its base. */
  private static Span reached(IndexMap map, int baseAxis) {
    int low = map.origin().get(baseAxis);
    int high = low;
    for (IndexMap.Axis walk : map.axes()) {
      int distance = walk.along() == baseAxis ? (walk.size() - 1) * walk.step() : 0;
      low += Math.min(0, distance);
      high += Math.max(0, distance);
    }
    return new Span(baseAxis, low, high + 1);
  }
}
