package dev.argand.conformance.compiler;

import dev.argand.compiler.FormulaEvaluator;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.graph.Primitive.Scan;
import dev.argand.core.graph.Primitive.ScanResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Each primitive by its definition, entry by entry: no layout, no fusion, no tiles. */
final class NaiveEvaluator {
  private static final Complex ZERO = new Complex(0, 0);

  private final Map<String, Tensor> values;
  private final int batch;
  private final Map<Node, Node> decomposed = new HashMap<>();
  private final Map<Node, List<NaiveEvaluator>> scans = new HashMap<>();
  private final Map<Node, Complex[][]> done = new HashMap<>();

  /** Takes the inputs and variables by name. */
  NaiveEvaluator(Map<String, Tensor> values, int batch) {
    this.values = values;
    this.batch = batch;
  }

  Tensor evaluate(Node root) {
    for (Node node : Node.closure(List.of(root))) {
      if (node.primitive() instanceof ScanResult result && !done.containsKey(node)) {
        done.put(node, scanned(node.inputs().getFirst(), result));
      } else if (!done.containsKey(node) && !(node.primitive() instanceof Scan)) {
        done.put(
            node,
            IntStream.range(0, node.isBatched() ? batch : 1)
                .mapToObj(sample -> sample(node, sample))
                .toArray(Complex[][]::new));
      }
    }
    int size = root.shape().size();
    return Tensor.generateComplex(
        root.isBatched() ? root.shape().prepend(batch) : root.shape(),
        index -> done.get(root)[index / size][index % size]);
  }

  /** Runs the body once for each step, each time with an evaluator of its own. */
  private Complex[][] scanned(Node loop, ScanResult result) {
    Scan scan = (Scan) loop.primitive();
    List<NaiveEvaluator> steps = scans.computeIfAbsent(loop, this::steps);
    if (result.kind() == ScanResult.Kind.LAST) {
      NaiveEvaluator last =
          scan.direction() == Scan.Direction.FORWARD ? steps.getLast() : steps.getFirst();
      return last.forEachSample(scan.next().get(scan.carries().indexOf(result.value())));
    }
    List<Complex[][]> each =
        steps.stream().map(step -> step.forEachSample(result.value())).toList();
    if (result.kind() == ScanResult.Kind.TOTAL) {
      Complex[] total = new Complex[result.value().shape().size()];
      Arrays.setAll(total, i -> each.stream().map(step -> step[0][i]).reduce(ZERO, Complex::plus));
      return new Complex[][] {total};
    }
    return bySample(sample ->
        each.stream().flatMap(step -> Arrays.stream(step[sample])).toArray(Complex[]::new));
  }

  private List<NaiveEvaluator> steps(Node loop) {
    Scan scan = (Scan) loop.primitive();
    boolean forward = scan.direction() == Scan.Direction.FORWARD;
    List<NaiveEvaluator> steps = new ArrayList<>();
    for (int count = 0; count < scan.steps(); count++) {
      int time = forward ? count : scan.steps() - 1 - count;
      NaiveEvaluator step = new NaiveEvaluator(values, batch);
      for (int index = 0; index < loop.inputs().size(); index++) {
        Node argument = scan.arguments().get(index);
        boolean isCarried = count > 0 && index < scan.carries().size();
        Complex[][] given =
            isCarried
                ? steps.getLast().forEachSample(scan.next().get(index))
                : forEachSample(loop.inputs().get(index));
        int size = argument.shape().size();
        int first = scan.slices().contains(argument) ? time * size : 0;
        step.done.put(
            argument, bySample(sample -> Arrays.copyOfRange(given[sample], first, first + size)));
      }
      steps.add(step);
    }
    return forward ? steps : steps.reversed();
  }

  private Complex[][] forEachSample(Node node) {
    if (!done.containsKey(node)) {
      evaluate(node);
    }
    return bySample(sample -> done.get(node)[node.isBatched() ? sample : 0]);
  }

  private Complex[][] bySample(IntFunction<Complex[]> value) {
    return IntStream.range(0, batch).mapToObj(value).toArray(Complex[][]::new);
  }

  private Complex at(Node node, int sample, int... index) {
    return done.get(node)[node.isBatched() ? sample : 0][flat(node.shape(), index)];
  }

  /** The row-major place of an index, which broadcasts as in NumPy. */
  private static int flat(Shape shape, int[] index) {
    int flat = 0;
    for (int axis = 0; axis < shape.rank(); axis++) {
      flat =
          flat * shape.get(axis)
              + (shape.get(axis) == 1 ? 0 : index[axis + index.length - shape.rank()]);
    }
    return flat;
  }

  private static void each(Shape shape, Consumer<int[]> visit) {
    for (int flat = 0; flat < shape.size(); flat++) {
      int[] index = new int[shape.rank()];
      for (int axis = index.length - 1, rest = flat; axis >= 0; rest /= shape.get(axis--)) {
        index[axis] = rest % shape.get(axis);
      }
      visit.accept(index);
    }
  }

  private static int[] mapped(IndexMap map, int[] index) {
    int[] base = map.origin().stream().mapToInt(Integer::intValue).toArray();
    for (int axis = 0; axis < index.length; axis++) {
      if (map.axes().get(axis).step() != 0) {
        base[map.axes().get(axis).along()] += index[axis] * map.axes().get(axis).step();
      }
    }
    return base;
  }

  private Complex[] sample(Node node, int sample) {
    Shape shape = node.shape();
    Complex[] out = new Complex[shape.size()];
    Arrays.fill(
        out,
        node.primitive() instanceof Primitive.Max
            ? new Complex(Double.NEGATIVE_INFINITY, 0)
            : ZERO);
    List<Node> in = node.inputs();
    switch (node.primitive()) {
      case Primitive.Input(String name) ->
          Arrays.setAll(out, i -> values.get(name).get(sample * out.length + i));
      case Primitive.Variable(String name) -> Arrays.setAll(out, values.get(name)::get);
      case Primitive.Constant(Tensor value) -> Arrays.setAll(out, value::get);
      case Primitive.BatchSize() -> out[0] = new Complex(batch, 0);
      case Primitive.Elementwise map -> {
        FormulaEvaluator formula = FormulaEvaluator.of(realWhereDeclared(node, map), map.names());
        each(
            shape,
            i ->
                out[flat(shape, i)] =
                    formula.at(
                        in.stream().map(input -> at(input, sample, i)).toArray(Complex[]::new)));
      }
      case Primitive.View(IndexMap map) ->
          each(shape, i -> out[flat(shape, i)] = at(in.getFirst(), sample, mapped(map, i)));
      case Primitive.Scatter(List<IndexMap> maps) ->
          IntStream.range(0, in.size())
              .forEach(k ->
                  each(
                      in.get(k).shape(),
                      i ->
                          add(out, flat(shape, mapped(maps.get(k), i)), at(in.get(k), sample, i))));
      case Primitive.Concat(int axis) ->
          each(
              shape,
              i -> {
                int place = flat(shape, i);
                int k = 0;
                while (i[axis] >= in.get(k).shape().get(axis)) {
                  i[axis] -= in.get(k++).shape().get(axis);
                }
                out[place] = at(in.get(k), sample, i);
              });
      case Primitive.Reshape(), Primitive.Detach() ->
          Arrays.setAll(out, i -> done.get(in.getFirst())[sample][i]);
      case Primitive.Sum() ->
          each(in.getFirst().shape(), i -> add(out, flat(shape, i), at(in.getFirst(), sample, i)));
      case Primitive.Max() ->
          each(
              in.getFirst().shape(),
              i ->
                  out[flat(shape, i)] =
                      new Complex(
                          Math.max(out[flat(shape, i)].re(), at(in.getFirst(), sample, i).re()),
                          0));
      case Primitive.BatchSum() ->
          IntStream.range(0, batch)
              .forEach(s -> each(shape, i -> add(out, flat(shape, i), at(in.getFirst(), s, i))));
      case Primitive.Contract(String left, String right, String result) -> {
        String all =
            (left + right)
                .chars()
                .distinct()
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        Shape space =
            Shape.of(
                all.chars()
                    .map(c ->
                        left.indexOf(c) >= 0
                            ? in.get(0).shape().get(left.indexOf(c))
                            : in.get(1).shape().get(right.indexOf(c)))
                    .toArray());
        each(
            space,
            i ->
                add(
                    out,
                    flat(shape, pick(result, all, i)),
                    at(in.get(0), sample, pick(left, all, i))
                        .times(at(in.get(1), sample, pick(right, all, i)))));
      }
      case Primitive.Convolve(Convolution geometry) ->
          each(
              shape,
              i -> out[flat(shape, i)] = convolve(geometry, in.get(0), in.get(1), sample, i));
      case Primitive.Fourier sums ->
          each(shape, i -> out[flat(shape, i)] = transform(sums, in.getFirst(), sample, i));
      case Primitive.Gather(int axis) ->
          each(
              shape,
              i ->
                  out[flat(shape, i)] =
                      at(
                          in.getFirst(),
                          sample,
                          with(i, axis, (int) at(in.getLast(), sample, i).re())));
      case Primitive.ScatterAdd(int axis) ->
          each(
              in.getFirst().shape(),
              i ->
                  add(
                      out,
                      flat(shape, with(i, axis, (int) at(in.getLast(), sample, i).re())),
                      at(in.getFirst(), sample, i)));
      case Primitive.SortOrder(int axis) ->
          each(
              shape,
              i -> {
                List<Integer> order =
                    IntStream.range(0, shape.get(axis))
                        .boxed()
                        .sorted(
                            Comparator.comparingDouble(
                                n -> at(in.getFirst(), sample, with(i, axis, n)).re() + 0.0))
                        .toList();
                out[flat(shape, i)] = new Complex(order.get(i[axis]), 0);
              });
      case Scan _, ScanResult _, Primitive.Argument _ ->
          throw new IllegalArgumentException("a scan is run as a whole");
      case Primitive.Correlate _ ->
          System.arraycopy(
              forEachSample(decomposed.computeIfAbsent(node, Node::decomposed))[sample],
              0,
              out,
              0,
              out.length);
      case Primitive.Noise _ ->
          throw new IllegalArgumentException("noise has no definition to follow");
    }
    return out;
  }

  private static Formula realWhereDeclared(Node node, Primitive.Elementwise map) {
    Map<Formula, Formula> real = new HashMap<>();
    for (int index = 0; index < map.names().size(); index++) {
      Formula variable = new Formula.Variable(map.names().get(index));
      if (node.inputs().get(index).domain() == Domain.REAL) {
        real.put(variable, variable.apply(Op.RE));
      }
    }
    return map.formula().replace(real);
  }

  private Complex convolve(Convolution geometry, Node x, Node w, int sample, int[] output) {
    Complex[] sum = {ZERO};
    int group = output[0] / (w.shape().get(0) / geometry.groups());
    each(
        w.shape().with(0, 1),
        tap -> {
          int[] source = new int[output.length];
          source[0] = group * w.shape().get(1) + tap[1];
          for (int axis = 1; axis < source.length; axis++) {
            Convolution.Axis along = geometry.axes().get(axis - 1);
            int place =
                output[axis] * along.stride() + tap[axis + 1] * along.dilation() - along.before();
            source[axis] = Math.floorMod(place, x.shape().get(axis));
            if (source[axis] != place && !along.circular()) {
              return;
            }
          }
          tap[0] = output[0];
          add(sum, 0, at(x, sample, source).times(at(w, sample, tap)));
        });
    return sum[0];
  }

  private Complex transform(Primitive.Fourier sums, Node x, int sample, int[] output) {
    int length = x.shape().get(sums.axis());
    Complex sum = ZERO;
    for (int n = 0; n < length; n++) {
      long steps = (long) (output[sums.axis()] - sums.outputOrigin()) * (n - sums.inputOrigin());
      double angle = sums.sign() * 2 * Math.PI * (double) (steps % length) / length;
      sum =
          sum.plus(
              at(x, sample, with(output, sums.axis(), n))
                  .times(new Complex(Math.cos(angle), Math.sin(angle))));
    }
    return sum.times(sums.scale());
  }

  private static int[] with(int[] index, int axis, int value) {
    int[] changed = index.clone();
    changed[axis] = value;
    return changed;
  }

  private static int[] pick(String labels, String all, int[] index) {
    int[] picked = new int[labels.length()];
    Arrays.setAll(picked, axis -> index[all.indexOf(labels.charAt(axis))]);
    return picked;
  }

  private static void add(Complex[] out, int index, Complex value) {
    out[index] = out[index].plus(value);
  }
}
