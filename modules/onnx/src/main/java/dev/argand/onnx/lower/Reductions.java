package dev.argand.onnx.lower;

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
  List<Plane> lower(Function<Twins, List<Plane>> values) {
    Twins input = node.input(0);
    Optional<Map<String, ?>> windows = windows();
    return windows.isPresent()
        ? values.apply(input.input(0)).stream().map(base -> pool(base, windows.get())).toList()
        : values.apply(input).stream().map(this::reduce).toList();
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

  private Plane reduce(Plane input) {
    GraphBuilder graph = layout.graph();
    List<Size> sizes = node.sizes();
    List<Integer> axes =
        IntStream.range(0, sizes.size())
            .filter(axis -> !sizes.get(axis).equals(input.size(axis)))
            .boxed()
            .toList();
    if (axes.isEmpty()) {
      return input;
    }
    if (!isSum()) {
      return new Plane(graph.op("ReduceMax", Map.of("axes", axes), input.name()), sizes);
    }
    boolean isGlobal =
        canPool(axes.size()) && axes.getFirst() == 2 && axes.size() == sizes.size() - 2;
    return new Plane(
        isGlobal
            ? timesCount(graph.op("GlobalAveragePool", input.name()))
            : graph.op("ReduceSum", input.name(), graph.integers(axes)),
        sizes);
  }

  private String timesCount(String mean) {
    List<Size> terms = new ArrayList<>(node.input(0).shape());
    for (int axis = 0; axis < terms.size(); axis++) {
      terms.set(axis, node.shape().get(axis).equals(Size.ONE) ? terms.get(axis) : Size.ONE);
    }
    return layout.graph().op("Mul", mean, layout.sizes().real(Size.product(terms)));
  }

  private Plane pool(Plane base, Map<String, ?> windows) {
    String pooled = layout.graph().op(isSum() ? "AveragePool" : "MaxPool", windows, base.name());
    Plane kept =
        new Plane(isSum() ? timesCount(pooled) : pooled, node.sizes().subList(0, base.rank()));
    return layout.reshape(kept, node.sizes());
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
