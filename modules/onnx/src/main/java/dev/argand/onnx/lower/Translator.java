package dev.argand.onnx.lower;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.sizes.Lengths;
import dev.argand.onnx.sizes.Ramp;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Gives each node of a graph its planes: one if it is real, and two if it is complex. */
final class Translator {
  private final Layout layout;
  private final GraphBuilder graph;
  private final Map<String, Tensor> weights;
  private final Map<Twins, List<Plane>> values;

  /** {@code given} has the inputs, or the arguments of a scan's body. */
  Translator(Layout layout, Map<String, Tensor> weights, Map<Twins, List<Plane>> given) {
    this.layout = layout;
    this.graph = layout.graph();
    this.weights = weights;
    this.values = new HashMap<>(given);
  }

  Translator inner(Map<Twins, List<Plane>> given) {
    return new Translator(layout, weights, given);
  }

  /** The next name, or two, as the planes of a value. */
  static List<Plane> take(Iterator<String> names, Twins value, List<Size> sizes) {
    Plane first = new Plane(names.next(), sizes);
    return value.isComplex() ? List.of(first, first.like(names.next())) : List.of(first);
  }

  /** The planes of each root, with a batch axis. */
  List<List<Plane>> lower(List<Twins> roots) {
    translate(roots);
    return roots.stream().map(this::forEachSample).toList();
  }

  List<Plane> planes(Twins node) {
    return Objects.requireNonNull(values.get(node));
  }

  /** The planes with a batch axis, even where all samples have the same value. */
  List<Plane> forEachSample(Twins node) {
    List<Size> sizes = new ArrayList<>(node.shape());
    sizes.addFirst(Size.BATCH);
    return planes(node).stream().map(part -> layout.expand(part, sizes)).toList();
  }

  private void translate(List<Twins> roots) {
    Set<Twins> nodes = inOrder(roots);
    for (Twins node : nodes) {
      graph.label(node.first().label());
      if (node.primitive() instanceof Primitive.Scan) {
        List<Twins> results =
            nodes.stream().filter(other -> other.first().inputs().contains(node.first())).toList();
        results.stream().filter(result -> !result.isBatched()).forEach(Translator::refuseMixing);
        values.putAll(new Scans(this, layout, node).lower(results));
      } else {
        values.put(node, value(node));
      }
    }
  }

  /** The nodes that are still to do, each after its inputs. A graph can be too deep to recurse. */
  private Set<Twins> inOrder(List<Twins> roots) {
    Set<Twins> ordered = new LinkedHashSet<>();
    Deque<Twins> open = new ArrayDeque<>(roots);
    while (!open.isEmpty()) {
      Twins top = open.getFirst();
      if (values.containsKey(top) || ordered.contains(top)) {
        open.pop();
        continue;
      }
      List<Twins> missing =
          top.inputs().stream()
              .filter(input -> !values.containsKey(input) && !ordered.contains(input))
              .toList();
      missing.reversed().forEach(open::push);
      if (missing.isEmpty()) {
        ordered.add(top);
      }
    }
    return ordered;
  }

  private List<Plane> value(Twins node) {
    List<List<Plane>> inputs = node.inputs().stream().map(values::get).toList();
    return switch (node.primitive()) {
      case Primitive.Variable(String key) ->
          stored(key, Objects.requireNonNull(weights.get(key), key), node);
      case Primitive.Constant _ -> constant(node);
      case Primitive.Elementwise map -> elementwise(node, map, inputs);
      case Primitive.View _ -> {
        ViewMap map = ViewMap.of(node);
        yield inputs.getFirst().stream().map(part -> map.pick(layout, part)).toList();
      }
      case Primitive.Scatter _ -> scatter(node, inputs);
      case Primitive.Concat(int axis) -> concat(node, axis, inputs);
      case Primitive.Reshape _ ->
          inputs.getFirst().stream().map(part -> layout.reshape(part, node.sizes())).toList();
      case Primitive.Sum _, Primitive.Max _ -> new Reductions(layout, node).lower(this::planes);
      case Primitive.Contract labels ->
          new Products(layout).contract(node, labels, inputs.get(0), inputs.get(1));
      case Primitive.Convolve _ ->
          new Convolutions(layout, node).lower(inputs.get(0), inputs.get(1), List.of());

      case Primitive.Correlate _ -> decomposed(node);
      case Primitive.Fourier sums -> new Lines(layout, node, sums.axis()).fourier(inputs.get(0));
      case Primitive.Gather(int axis) -> new Lines(layout, node, axis).gather(this::planes);
      case Primitive.ScatterAdd(int axis) ->
          new Lines(layout, node, axis).scatterAdd(inputs.get(0), inputs.get(1).getFirst());
      case Primitive.SortOrder(int axis) ->
          new Lines(layout, node, axis).sortOrder(inputs.get(0).getFirst());
      case Primitive.Detach _ -> inputs.getFirst();
      case Primitive.ScanResult _ -> planes(node);
      case Primitive.Noise _ -> throw refusal(node, "it draws random numbers as it predicts");
      case Primitive.BatchSum _, Primitive.BatchSize _ -> refuseMixing(node);
      case Primitive.Input _, Primitive.Argument _, Primitive.Scan _ ->
          throw refusal(node, "it reads a value that is not among the model's inputs");
    };
  }

  private static List<Plane> refuseMixing(Twins node) {
    throw refusal(node, "its result for one sample depends on the others in the batch");
  }

  private static ArgandException refusal(Twins node, String reason) {
    return new ArgandException(Lengths.layerOf(node.first()) + " cannot be exported: " + reason);
  }

  /** The same value from other primitives, whose form may depend on the length. */
  private List<Plane> decomposed(Twins node) {
    if (node.nodes().size() > 1) {
      throw new Lengths.NotFree();
    }
    Twins other = node.map(Node::decomposed);
    translate(List.of(other));
    return planes(other);
  }

  private List<Plane> stored(String key, Tensor array, Twins node) {
    List<Integer> shape = array.shape().toList();
    Plane re = new Plane(graph.reals(key, shape, array::re), node.sizes());
    return node.isComplex()
        ? List.of(re, re.like(graph.reals(key, shape, array::im)))
        : List.of(re);
  }

  private static Tensor table(Node node) {
    return ((Primitive.Constant) node.primitive()).value();
  }

  private List<Plane> constant(Twins node) {
    Tensor first = table(node.first());
    if (node.nodes().stream().allMatch(twin -> table(twin).equals(first))) {
      return stored("", first, node);
    }
    List<Ramp> ramps =
        node.nodes().stream().map(twin -> Ramp.of(table(twin)).orElseThrow()).toList();
    Size count = Size.product(node.shape());
    RuntimeSizes sizes = layout.sizes();
    String entries = graph.cast(sizes.range(count), graph.real());
    if (ramps.stream().anyMatch(ramp -> !Double.isNaN(ramp.step()) && ramp.step() != 1)) {
      entries =
          graph.op("Mul", entries, sizes.real(ramps.stream().mapToDouble(Ramp::step).toArray()));
    }
    if (ramps.stream().anyMatch(ramp -> ramp.start() != 0)) {
      entries =
          graph.op("Add", entries, sizes.real(ramps.stream().mapToDouble(Ramp::start).toArray()));
    }
    return List.of(layout.reshape(new Plane(entries, List.of(count)), node.sizes()));
  }

  private List<Plane> elementwise(Twins node, Primitive.Elementwise map, List<List<Plane>> inputs) {
    if (inputs.size() == 2 && isSumOfVariables(map.formula()) && isBiasAfterConv(node)) {
      Twins conv = node.input(0);
      return new Convolutions(layout, conv)
          .lower(planes(conv.input(0)), planes(conv.input(1)), inputs.get(1));
    }
    if (Reductions.isMean(node)) {
      Optional<List<Plane>> mean = new Reductions(layout, node.input(0)).pooled(this::planes);
      if (mean.isPresent()) {
        return mean.get();
      }
    }
    return Formulas.lower(layout, node, inputs);
  }

  private static boolean isSumOfVariables(Formula formula) {
    return formula instanceof Formula.Call call
        && call.op() == Op.ADD
        && call.arguments().stream().allMatch(Formula.Variable.class::isInstance);
  }

  private boolean isBiasAfterConv(Twins sum) {
    Twins conv = sum.input(0);
    Twins bias = sum.input(1);
    return new Convolutions(layout, conv).isOneOperator()
        && !bias.isBatched()
        && bias.isComplex() == conv.isComplex()
        && bias.rank() == conv.rank()
        && bias.shape().getFirst().equals(conv.shape().getFirst())
        && Size.product(bias.shape()).equals(conv.shape().getFirst());
  }

  private List<Plane> concat(Twins node, int axis, List<List<Plane>> inputs) {
    List<List<Plane>> pieces = new ArrayList<>();
    for (int index = 0; index < inputs.size(); index++) {
      pieces.add(widened(node.input(index), node));
    }
    return eachPart(node, pieces, parts -> layout.concat(node.axis(axis), parts));
  }

  private List<Plane> scatter(Twins node, List<List<Plane>> inputs) {
    List<List<Plane>> terms = new ArrayList<>();
    for (int index = 0; index < inputs.size(); index++) {
      int which = index;
      ViewMap map =
          ViewMap.of(node, twin -> ((Primitive.Scatter) twin.primitive()).maps().get(which));
      terms.add(
          widened(node.input(index), node).stream()
              .map(part -> map.spread(layout, part, node.shape()))
              .toList());
    }
    return eachPart(
        node,
        terms,
        parts ->
            parts.stream()
                .reduce((sum, term) -> sum.like(graph.op("Add", sum.name(), term.name())))
                .orElseThrow());
  }

  private static List<Plane> eachPart(
      Twins node, List<List<Plane>> pieces, Function<List<Plane>, Plane> join) {
    return IntStream.range(0, node.first().domain().parts())
        .mapToObj(part -> join.apply(pieces.stream().map(piece -> piece.get(part)).toList()))
        .toList();
  }

  /** The planes of a piece, with the batch axis and the imaginary part that the whole has. */
  private List<Plane> widened(Twins piece, Twins whole) {
    List<Plane> planes = whole.isBatched() ? forEachSample(piece) : planes(piece);
    return whole.isComplex() && !piece.isComplex()
        ? List.of(planes.getFirst(), layout.zeros(planes.getFirst().sizes()))
        : planes;
  }
}
