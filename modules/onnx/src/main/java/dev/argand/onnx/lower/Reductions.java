package dev.argand.onnx.lower;

import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.onnx.file.ElementType;
import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One sum or maximum; as a pooling where it is one, since runtimes do those without copies. */
record Reductions(Layout layout, Twins node) {
  /** Whether a node is a sum times one over the number of its terms. */
  static boolean isMean(Twins node) {
    return node.nodes().stream().allMatch(Reductions::isMean);
  }

  private static boolean isMean(Node node) {
    if (!(node.primitive() instanceof Primitive.Elementwise(Formula.Call product, _))
        || product.op() != Op.MULTIPLY
        || !(product.argument(0) instanceof Formula.Variable)
        || !(node.inputs().getFirst().primitive() instanceof Primitive.Sum)) {
      return false;
    }
    Node last = node.inputs().getLast();
    Formula factor =
        product.argument(1) instanceof Formula.Variable
                && last.primitive() instanceof Primitive.Elementwise(Formula number, _)
            ? number
            : product.argument(1);
    Node sum = node.inputs().getFirst();
    double terms = sum.inputs().getFirst().shape().entries() / sum.shape().entries();
    return factor.equals(Formula.of(1 / terms));
  }

  List<Plane> lower(Function<Twins, List<Plane>> values) {
    Optional<List<Plane>> pooled = pooled(values);
    return pooled.isPresent() && isSum()
        ? pooled.get().stream().map(this::timesCount).toList()
        : pooled.orElseGet(() -> values.apply(node.input(0)).stream().map(this::reduce).toList());
  }

  /** The maximum, or the mean in place of the sum, if a pooling operator gives it. */
  Optional<List<Plane>> pooled(Function<Twins, List<Plane>> values) {
    Twins input = node.input(0);
    List<Integer> axes = axes();
    if (isSum() && canPool(axes.size()) && axes.getFirst() == 2 && axes.size() == node.rank() - 1) {
      return Optional.of(
          values.apply(input).stream()
              .map(part ->
                  new Plane(layout.graph().op("GlobalAveragePool", part.name()), node.sizes()))
              .toList());
    }
    return windows()
        .map(windows ->
            values.apply(input.input(0)).stream().map(base -> pool(base, windows)).toList());
  }

  private boolean isSum() {
    return node.primitive() instanceof Primitive.Sum;
  }

  private boolean canPool(int spatialAxes) {
    return node.isBatched()
        && layout.graph().real() == ElementType.FLOAT
        && spatialAxes >= 1
        && spatialAxes <= 3;
  }

  /** The axes of the planes that it reduces. */
  private List<Integer> axes() {
    List<Size> before = node.input(0).sizes();
    List<Size> after = node.sizes();
    return IntStream.range(0, after.size())
        .filter(axis -> !after.get(axis).equals(before.get(axis)))
        .boxed()
        .toList();
  }

  private Plane reduce(Plane input) {
    GraphBuilder graph = layout.graph();
    List<Integer> axes = axes();
    if (axes.isEmpty()) {
      return input;
    }
    return new Plane(
        isSum()
            ? graph.op("ReduceSum", input.name(), graph.integers(axes))
            : graph.op("ReduceMax", Map.of("axes", axes), input.name()),
        node.sizes());
  }

  private Plane timesCount(Plane mean) {
    Size count = Size.product(axes().stream().map(node.input(0).sizes()::get).toList());
    return mean.like(layout.graph().op("Mul", mean.name(), layout.sizes().real(count)));
  }

  private Plane pool(Plane base, Map<String, ?> windows) {
    String pooled = layout.graph().op(isSum() ? "AveragePool" : "MaxPool", windows, base.name());
    return layout.reshape(new Plane(pooled, node.sizes().subList(0, base.rank())), node.sizes());
  }

  /** The attributes, if it reduces just the windows of a view [channels, *positions, *window]. */
  private Optional<Map<String, ?>> windows() {
    Twins view = node.input(0);
    int rank = node.rank() / 2;
    if (!(view.primitive() instanceof Primitive.View)
        || node.rank() % 2 == 0
        || view.input(0).rank() != rank + 1
        || !canPool(rank)) {
      return Optional.empty();
    }
    ViewMap map = ViewMap.of(view);
    List<Size> base = view.input(0).shape();
    List<Size> kept = node.shape();
    boolean fits =
        map.origin().stream().allMatch(Size.ZERO::equals)
            && walks(map, 0, 0, 1)
            && kept.getFirst().equals(base.getFirst())
            && kept.subList(0, rank + 1).equals(view.shape().subList(0, rank + 1));
    List<Long> window = new ArrayList<>();
    List<Long> strides = new ArrayList<>();
    for (int axis = 1; fits && axis <= rank; axis++) {
      Size width = view.shape().get(rank + axis);
      int stride = Math.max(1, map.walks().get(axis).step());
      Size unused =
          base.get(axis).minus(width).minus(kept.get(axis).minus(Size.ONE).times(Size.of(stride)));
      fits =
          width.isFixed()
              && kept.get(rank + axis).equals(Size.ONE)
              && walks(map, axis, axis, stride)
              && walks(map, rank + axis, axis, 1)
              && Size.of(stride).minus(unused).least() > 0;
      window.add(width.value());
      strides.add((long) stride);
    }
    return fits
        ? Optional.of(Map.of("kernel_shape", window, "strides", strides))
        : Optional.empty();
  }

  private static boolean walks(ViewMap map, int axis, int along, int step) {
    ViewMap.Walk walk = map.walks().get(axis);
    return walk.count().equals(Size.ONE) || (walk.along() == along && walk.step() == step);
  }
}
