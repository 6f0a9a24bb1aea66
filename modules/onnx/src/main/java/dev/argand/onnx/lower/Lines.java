package dev.argand.onnx.lower;

import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.onnx.file.ElementType;
import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One primitive that works on each line along an axis: a Fourier transform, gather, scatter-add or
 * sort order.
 *
 * @param axis of the node's shape
 */
record Lines(Layout layout, Twins node, int axis) {
  private GraphBuilder graph() {
    return layout.graph();
  }

  private static Primitive.Fourier sums(Node node) {
    return (Primitive.Fourier) node.primitive();
  }

  List<Plane> fourier(List<Plane> input) {
    int along = node.axis(axis);
    int last = node.sizes().size() - 1;
    Size length = node.shape().get(axis);
    Size inputOrigin = node.size(twin -> sums(twin).inputOrigin());
    Size outputStart = node.size(twin -> -sums(twin).outputOrigin());
    // With the parts swapped before and after, the forward transform is the inverse one unscaled.
    boolean isInverse = sums(node.first()).sign() > 0;
    Plane pairs =
        layout.interleave(
            (isInverse ? input.reversed() : input)
                .stream()
                    .map(part -> layout.cycle(part, along, inputOrigin, length))
                    .map(part -> layout.moveAxis(part, along, last))
                    .toList());
    Plane lines =
        layout.reshape(
            pairs, List.of(Size.product(pairs.sizes().subList(0, last)), length, Size.of(2)));
    // ONNX Runtime's chirp for a length other than a power of two loses digits in single precision.
    boolean widens =
        graph().real() == ElementType.FLOAT
            && !(length.isFixed() && Long.bitCount(length.value()) == 1);
    String spectra =
        graph()
            .op(
                "DFT",
                Map.of("axis", 1),
                widens ? graph().cast(lines.name(), ElementType.DOUBLE) : lines.name());

    double[] scale = node.numbers(twin -> sums(twin).scale());
    String scaled =
        graph()
            .op(
                "Mul",
                widens ? graph().cast(spectra, ElementType.FLOAT) : spectra,
                layout.sizes().real(scale));
    List<Plane> parts = layout.deinterleave(layout.reshape(lines.like(scaled), pairs.sizes()));
    return (isInverse ? parts.reversed() : parts)
        .stream()
            .map(part ->
                layout.cycle(layout.moveAxis(part, last, along), along, outputStart, length))
            .toList();
  }

  List<Plane> gather(Function<Twins, List<Plane>> values) {
    Twins table = node.input(0);
    Twins indices = node.input(1);
    Size length = table.shape().get(axis);
    Twins source = beforeStretching(indices);
    Size count = node.shape().get(axis);
    if (source.shape().stream().filter(size -> !size.equals(Size.ONE)).count() <= 1
        && source.shape().get(axis).equals(count)
        && !(table.isBatched() && source.isBatched())) {
      // All lines take the same entries, so the table is read as it is, and not for each sample.
      List<Size> line = source.isBatched() ? List.of(Size.BATCH, count) : List.of(count);
      String places = places(layout.reshape(values.apply(source).getFirst(), line), length);
      return values.apply(table).stream().map(part -> pick(part, places, source)).toList();
    }
    String places = places(layout.expand(values.apply(indices).getFirst(), node.sizes()), length);
    return values.apply(table).stream()
        .map(part -> layout.expand(part, withLength(length)).name())
        .map(part -> graph().op("GatherElements", Map.of("axis", node.axis(axis)), part, places))
        .map(name -> new Plane(name, node.sizes()))
        .toList();
  }

  /** What a value was before a broadcast of the same rank, or else itself. */
  private static Twins beforeStretching(Twins value) {
    if (!(value.primitive() instanceof Primitive.View) || value.input(0).rank() != value.rank()) {
      return value;
    }
    ViewMap map = ViewMap.of(value);
    List<Size> base = value.input(0).shape();
    for (int along = 0; along < base.size(); along++) {
      if (!base.get(along).equals(Size.ONE)
          && !map.walks().get(along).equals(new ViewMap.Walk(base.get(along), along, 1))) {
        return value;
      }
    }
    return value.input(0);
  }

  private Plane pick(Plane table, String places, Twins indices) {
    int along = node.input(0).axis(axis);
    String picked = graph().op("Gather", Map.of("axis", along), table.name(), places);
    if (!indices.isBatched()) {
      return new Plane(picked, node.sizes());
    }
    List<Size> sizes = new ArrayList<>(node.shape());
    sizes.add(axis, Size.BATCH);
    return layout.moveAxis(new Plane(picked, sizes), axis, 0);
  }

  private List<Size> withLength(Size length) {
    List<Size> sizes = node.sizes();
    sizes.set(node.axis(axis), length);
    return sizes;
  }

  List<Plane> scatterAdd(List<Plane> terms, Plane indices) {
    List<Size> sizes = withLength(node.input(1).shape().get(axis));
    String places = places(layout.expand(indices, sizes), node.shape().get(axis));
    Plane zeros = layout.zeros(node.sizes());
    Map<String, ?> attributes = Map.of("axis", node.axis(axis), "reduction", "add");
    return terms.stream()
        .map(part -> layout.expand(part, sizes).name())
        .map(part ->
            zeros.like(graph().op("ScatterElements", attributes, zeros.name(), places, part)))
        .toList();
  }

  /**
   * Real indices as whole ones. ONNX would round a fraction and count a negative one from the end;
   * here they go out of range, and so end the run as they do in Argand.
   */
  private String places(Plane indices, Size length) {
    String nearest =
        graph()
            .op(
                "Clip",
                graph().op("Floor", indices.name()),
                graph().number(0),
                layout.sizes().real(length));
    String isValid = graph().op("Equal", nearest, indices.name());
    return graph()
        .op(
            "Where",
            isValid,
            graph().cast(nearest, ElementType.INT64),
            layout.sizes().scalar(length));
  }

  List<Plane> sortOrder(Plane values) {
    String all = layout.sizes().vector(List.of(node.shape().get(axis)));
    Map<String, ?> attributes = Map.of("axis", node.axis(axis), "largest", 0);
    // TopK leaves the place of a NaN open.
    String keys =
        graph()
            .op(
                "Where",
                graph().op("IsNaN", values.name()),
                graph().number(Double.POSITIVE_INFINITY),
                values.name());
    String order = graph().results(2, "TopK", attributes, List.of(keys, all)).getLast();
    return List.of(values.like(graph().cast(order, graph().real())));
  }
}
