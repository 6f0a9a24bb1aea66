package dev.argand.onnx.lower;

import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.sizes.Lengths;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * An {@link IndexMap} at every length, as slices, gathers and a transposition; and its adjoint.
 *
 * @param origin by axis of the base
 * @param walks by axis of the view
 */
record ViewMap(List<Size> origin, List<Walk> walks) {
  /** One axis of the view. Its step is 0 if it repeats an entry, or never has more than one. */
  record Walk(Size count, int along, int step) {}

  static ViewMap of(Twins view) {
    return of(view, node -> ((Primitive.View) node.primitive()).map());
  }

  static ViewMap of(Twins node, Function<Node, IndexMap> map) {
    IndexMap first = map.apply(node.first());
    List<Size> origin =
        IntStream.range(0, first.origin().size())
            .mapToObj(axis -> node.size(twin -> map.apply(twin).origin().get(axis)))
            .toList();
    List<Walk> walks = new ArrayList<>();
    for (int index = 0; index < first.axes().size(); index++) {
      int axis = index;
      Size count = node.size(twin -> map.apply(twin).axes().get(axis).size());
      List<Walk> seen =
          node.nodes().stream()
              .map(twin -> map.apply(twin).axes().get(axis))
              .filter(own -> own.size() > 1)
              .map(own -> new Walk(count, own.step() == 0 ? 0 : own.along(), own.step()))
              .distinct()
              .toList();
      if (seen.size() > 1) {
        throw new Lengths.NotFree();
      }
      walks.add(seen.isEmpty() ? new Walk(count, 0, 0) : seen.getFirst());
    }
    return new ViewMap(origin, walks);
  }

  /** The axes of the view that move along an axis of the base. */
  List<Integer> walkers(int along) {
    return IntStream.range(0, walks.size())
        .filter(axis -> walks.get(axis).step != 0 && walks.get(axis).along == along)
        .boxed()
        .toList();
  }

  /** The same map on planes that have so many axes in front, which it leaves alone. */
  private ViewMap behind(List<Size> leading) {
    List<Size> starts = new ArrayList<>();
    List<Walk> all = new ArrayList<>();
    for (Size size : leading) {
      all.add(new Walk(size, starts.size(), 1));
      starts.add(Size.ZERO);
    }
    starts.addAll(origin);
    walks.forEach(walk -> all.add(new Walk(walk.count, walk.along + leading.size(), walk.step)));
    return new ViewMap(starts, all);
  }

  private ViewMap fitting(Plane plane, int rank) {
    return behind(plane.sizes().subList(0, plane.rank() - rank));
  }

  /** The entries that the map picks. */
  Plane pick(Layout layout, Plane base) {
    return fitting(base, origin.size()).pickAll(layout, base);
  }

  private Plane pickAll(Layout layout, Plane base) {
    Plane plane = base;
    // For each axis of the plane, the axis of the view that it is, or −1 if it has a single entry.
    List<Integer> roles = new ArrayList<>();
    for (int along = origin.size() - 1; along >= 0; along--) {
      List<Integer> walkers = walkers(along);
      Walk walk = walkers.isEmpty() ? new Walk(Size.ONE, along, 1) : walks.get(walkers.getFirst());
      plane =
          walkers.size() > 1
              ? windows(layout, plane, along)
              : layout.slice(plane, along, origin.get(along), walk.count, walk.step);
      roles.addAll(0, walkers.isEmpty() ? List.of(-1) : walkers);
    }
    List<Integer> order =
        IntStream.range(0, roles.size())
            .boxed()
            .sorted((a, b) -> roles.get(a) - roles.get(b))
            .toList();
    List<Integer> moving = roles.stream().filter(role -> role >= 0).toList();
    if (!moving.equals(moving.stream().sorted().toList())) {
      plane = layout.transpose(plane, order);
    }
    plane =
        layout.reshape(
            plane, walks.stream().map(walk -> walk.step == 0 ? Size.ONE : walk.count).toList());
    return layout.expand(plane, walks.stream().map(Walk::count).toList());
  }

  /** An axis that several walk, as that many axes. */
  private Plane windows(Layout layout, Plane plane, int along) {
    GraphBuilder graph = layout.graph();
    String places = layout.sizes().scalar(origin.get(along));
    List<Size> sizes = new ArrayList<>(plane.sizes().subList(0, along));
    for (int axis : walkers(along)) {
      Walk walk = walks.get(axis);
      places =
          graph.op(
              "Add",
              graph.op("Unsqueeze", places, graph.integers(-1)),
              graph.op("Mul", layout.sizes().range(walk.count), graph.integer(walk.step)));
      sizes.add(walk.count);
    }
    sizes.addAll(plane.sizes().subList(along + 1, plane.rank()));
    return new Plane(graph.op("Gather", Map.of("axis", along), plane.name(), places), sizes);
  }

  /** Zeros of the given shape, with the values added at the entries that the map picks. */
  Plane spread(Layout layout, Plane values, List<Size> shape) {
    int lead = values.rank() - walks.size();
    boolean keepsAxes =
        walks.size() == shape.size()
            && IntStream.range(0, walks.size())
                .allMatch(axis ->
                    walks.get(axis).count.equals(Size.ONE)
                        || (walks.get(axis).along == axis && walks.get(axis).step > 0));
    if (!keepsAxes) {
      return addAtPlaces(layout, values, shape);
    }
    Plane plane = values;
    for (int axis = 0; axis < shape.size(); axis++) {
      plane = withGaps(layout, plane, lead + axis, walks.get(axis).step);
      Size after = shape.get(axis).minus(origin.get(axis)).minus(plane.size(lead + axis));
      plane = layout.pad(plane, lead + axis, origin.get(axis), after);
    }
    return plane;
  }

  /** With zeros after each entry, so that the entries are a step apart. */
  private static Plane withGaps(Layout layout, Plane plane, int axis, int step) {
    if (step <= 1) {
      return plane;
    }
    Plane cells =
        layout.pad(layout.insertAxis(plane, axis + 1), axis + 1, Size.ZERO, Size.of(step - 1L));
    return layout.reshape(
        cells, plane.like(plane.name(), axis, plane.size(axis).times(Size.of(step))).sizes());
  }

  /** The general case: the map picks from the numbers of the entries, which say where to add. */
  private Plane addAtPlaces(Layout layout, Plane values, List<Size> shape) {
    Size total = Size.product(shape);
    Plane numbers = layout.reshape(new Plane(layout.sizes().range(total), List.of(total)), shape);
    Plane places = pickAll(layout, numbers);
    Size count = Size.product(places.sizes());
    List<Size> leading = values.sizes().subList(0, values.rank() - walks.size());
    Plane terms = layout.reshape(values, joined(leading, List.of(count)));
    Plane zeros = layout.zeros(joined(leading, List.of(total)));
    String sums =
        layout
            .graph()
            .op(
                "ScatterElements",
                Map.of("axis", leading.size(), "reduction", "add"),
                zeros.name(),
                layout.expand(layout.reshape(places, List.of(count)), terms.sizes()).name(),
                terms.name());
    return layout.reshape(zeros.like(sums), joined(leading, shape));
  }

  private static List<Size> joined(List<Size> first, List<Size> second) {
    List<Size> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
