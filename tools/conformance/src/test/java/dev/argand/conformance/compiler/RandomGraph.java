package dev.argand.conformance.compiler;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.graph.Primitive.Scan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A seeded chain of primitives at awkward sizes, with values for its input and variables. */
final class RandomGraph {
  final Map<String, Tensor> values = new HashMap<>();
  final List<Node> variables = new ArrayList<>();
  final int batch;
  final Node input;
  final Node output;
  final Node loss;
  private final Random random;

  RandomGraph(long seed) {
    this(seed, false);
  }

  /**
   * With {@code scans}, the chain starts with a scan, whose body is such a chain and may scan too.
   */
  RandomGraph(long seed, boolean scans) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    int rank = pick(0, 0, 1, 1, 1, 2, 2, 3);
    batch = rank == 0 ? pick(1, 2, 7, 16, 19, 40, 67) : pick(1, 1, 2, 3, 7, 8, 17);
    int[] sizes =
        IntStream.range(0, rank)
            .map(_ ->
                rank == 1
                    ? pick(1, 3, 8, 13, 32, 37)
                    : rank == 2 ? pick(2, 5, 6, 9) : pick(2, 3, 4))
            .toArray();
    input =
        Node.input(
            "x",
            Shape.of(sizes).prepend(channels(rank)),
            random.nextBoolean() ? Domain.COMPLEX : Domain.REAL);
    values.put("x", gaussian(input.shape().prepend(batch), input.domain(), 1));
    Node value = scans ? scan(input, 2) : input;
    for (int depth = scans ? random.nextInt(2) : 2 + random.nextInt(4); depth > 0; depth--) {
      value = next(value);
    }
    output = random.nextInt(3) > 0 ? value : next(alongLines(value));
    loss =
        output
            .minus(variable(output.shape(), output.domain(), 1))
            .map("abs(z)^2")
            .sumAll()
            .meanOverBatch();
  }

  private Node next(Node x) {
    Shape shape = x.shape();
    int axis = random.nextInt(shape.rank());
    return switch (random.nextInt(16)) {
      case 0, 1, 2, 3 -> linear(x, channels(shape.rank() - 1));
      case 4 ->
          x.plus(variable(Shape.of(shape.get(0)), x.domain(), 1).withRank(shape.rank()))
              .map(activation());
      case 5 -> x.map(activation());
      case 6 -> {
        Node branch = linear(x, shape.get(0)).map(activation());
        yield branch.shape().equals(shape) ? x.plus(branch) : branch;
      }
      case 7 -> Node.concat(axis, List.of(x.map("z * z / 4"), x.conj(), x.map("re(z)")));
      case 8 -> pool(x);
      case 9 -> x.minus(x.mean(axis).meanOverBatch());
      case 10 -> x.roll(axis, random.nextInt(9) - 4).times(x).times(0.5);
      case 11 -> x.stride(axis, shape.get(axis) - 1, (shape.get(axis) + 1) / 2, -2);
      case 12 -> shape.size() > 300 ? x.sum(axis) : x.reshape(Shape.of(shape.size()));
      case 13 ->
          x.permute(IntStream.range(0, shape.rank()).map(j -> shape.rank() - 1 - j).toArray());
      case 14 ->
          shape.rank() != 2 || shape.get(1) > 40
              ? x.mean(axis)
              : Node.contract("ts,cs->ct", Node.contract("ct,cs->ts", x, x.conj()), x)
                  .times(1.0 / shape.size());
      default -> {
        Node w = variable(Shape.of(shape.get(0)), x.domain(), 1).withRank(shape.rank());
        yield x.times(w).map("z / (1 + abs(z)^2)").times(w);
      }
    };
  }

  private Node alongLines(Node x) {
    int axis = random.nextInt(x.shape().rank());
    int length = x.shape().get(axis);
    Node picks =
        Node.constant(Tensor.generateReal(Shape.of(length), _ -> random.nextInt(length)))
            .reshape(Shape.of(Collections.nCopies(x.shape().rank(), 1)).with(axis, length));
    // Computed values that differ only by rounding would sort either way.
    Node order =
        input
            .reshape(Shape.of(input.shape().size()))
            .slice(0, 0, 1)
            .times(picks)
            .map("re(z)")
            .sortOrder(axis);
    return switch (random.nextInt(4)) {
      case 0 -> x.gather(axis, order).gather(axis, picks);
      case 1 -> x.scatterAdd(axis, picks, length + 1);
      case 2 -> x.times(variable(x.shape(), x.domain(), 1).gather(axis, order));
      default ->
          x.fft(
              new Primitive.Fourier(
                  axis,
                  pick(-1, 1),
                  random.nextInt(length),
                  random.nextInt(length),
                  1 / Math.sqrt(length)));
    };
  }

  /** A scan along an axis of x, or of a few steps with x as its first state. */
  private Node scan(Node x, int levels) {
    int rank = x.shape().rank();
    boolean alongLast = rank > 1 && random.nextBoolean();
    int steps =
        alongLast ? x.shape().get(rank - 1) : levels == 2 ? pick(1, 2, 3, 9, 11) : pick(2, 3);
    Node sequence =
        alongLast
            ? x.permute(IntStream.range(0, rank).map(axis -> (axis + rank - 1) % rank).toArray())
            : variable(x.shape().prepend(steps), x.domain(), 1);
    Shape state = sequence.shape().from(1);
    Node first = alongLast ? variable(state, x.domain(), 1) : x;
    Node condition = x.mean(IntStream.range(0, rank).toArray()).reshape(Shape.SCALAR);
    Scan.Values run =
        Node.scan(
            steps,
            random.nextInt(2) == 0 ? Scan.Direction.FORWARD : Scan.Direction.BACKWARD,
            List.of(first, Node.constant(0).broadcastTo(state).times(first.sumAll())),
            List.of(sequence),
            (carries, slices) -> {
              Node mixed = carries.getFirst().plus(slices.getFirst()).plus(condition);
              Node inner =
                  levels > 1 && random.nextInt(3) == 0
                      ? scan(mixed, levels - 1)
                      : linear(mixed, state.get(0));
              Node output = (random.nextBoolean() ? inner : next(inner)).map("z / (1 + abs(z))");
              Node change =
                  output.shape().equals(state)
                      ? output
                      : output.sumAll().times(1.0 / output.shape().size());
              Node next =
                  carries
                      .getLast()
                      .times(0.5)
                      .plus(x.domain() == Domain.REAL ? change.map("re(z)") : change);
              // The second carry is a view of the first, which changes in the same step.
              return new Scan.Values(
                  List.of(next, carries.getFirst().stride(0, state.get(0) - 1, state.get(0), -1)),
                  List.of(output));
            });
    Node outputs = run.outputs().getFirst();
    Node last = run.carries().getFirst();
    return switch (random.nextInt(3)) {
      case 0 -> last;
      case 1 ->
          outputs.shape().rank() > 3 ? outputs.mean(0).reshape(outputs.shape().from(1)) : outputs;
      default ->
          last.plus(run.carries().getLast())
              .times(outputs.sumAll().times(1.0 / outputs.shape().size()));
    };
  }

  private Node pool(Node x) {
    int rank = x.shape().rank() - 1;
    List<Integer> window =
        IntStream.range(0, rank)
            .mapToObj(axis -> Math.min(x.shape().get(axis + 1), pick(2, 2, 3)))
            .toList();
    Node windows = x.windows(window, random.nextBoolean() ? window : Collections.nCopies(rank, 1));
    int[] axes = IntStream.range(rank + 1, 2 * rank + 1).toArray();
    Node pooled =
        x.domain() == Domain.REAL && random.nextBoolean() ? windows.max(axes) : windows.mean(axes);
    return pooled.reshape(Shape.of(pooled.shape().toList().subList(0, rank + 1)));
  }

  private Node linear(Node x, int outputs) {
    int inputs = x.shape().get(0);
    int rank = x.shape().rank() - 1;
    Domain domain = random.nextInt(6) == 0 ? Domain.REAL : x.domain();
    if (rank == 0) {
      return Node.contract(
          "oi,i->o", variable(Shape.of(outputs, inputs), domain, 1 / Math.sqrt(inputs)), x);
    }
    int groups =
        IntStream.of(pick(1, 1, 2, 3, inputs), 1)
            .filter(g -> inputs % g == 0 && outputs % g == 0)
            .findFirst()
            .orElseThrow();
    int[] kernel =
        IntStream.range(0, rank).map(_ -> rank == 1 ? pick(1, 2, 3, 7) : pick(1, 2, 3)).toArray();
    List<Convolution.Axis> axes = new ArrayList<>();
    for (int axis = 0; axis < rank; axis++) {
      int dilation = pick(1, 1, 2);
      int reach = (kernel[axis] - 1) * dilation;
      int before = random.nextInt(reach + 1);
      boolean none = x.shape().get(axis + 1) > reach && random.nextInt(4) == 0;
      axes.add(
          new Convolution.Axis(
              pick(1, 1, 1, 2, 3),
              dilation,
              none ? 0 : before,
              none ? 0 : reach - before,
              !none && random.nextBoolean()));
    }
    Shape shape = Shape.of(kernel).prepend(outputs, inputs / groups);
    return x.convolve(
        variable(shape, domain, 1 / Math.sqrt(shape.from(1).size())),
        new Convolution(axes, groups));
  }

  private String activation() {
    List<String> formulas =
        List.of(
            "z / (1 + abs(z))",
            "max(0, abs(z) - 0.3) * phase(z)",
            "tanh(re(z)) + z / 2",
            "max(0, re(z)) - conj(z) / 3");
    return formulas.get(random.nextInt(formulas.size()));
  }

  private int channels(int rank) {
    return rank == 0
        ? pick(1, 3, 10, 16, 33)
        : rank == 1 ? pick(1, 2, 3, 6, 17) : pick(1, 2, 4, 6, 16);
  }

  private Node variable(Shape shape, Domain domain, double scale) {
    Node variable = Node.variable("w" + variables.size(), shape, domain);
    variables.add(variable);
    values.put(name(variable), gaussian(shape, domain, scale));
    return variable;
  }

  static String name(Node leaf) {
    return leaf.primitive() instanceof Primitive.Variable(String name) ? name : "x";
  }

  Tensor gaussian(Shape shape, Domain domain, double scale) {
    Tensor values =
        Tensor.generateComplex(
            shape,
            _ ->
                new Complex(random.nextGaussian(), random.nextGaussian())
                    .times(scale / Math.sqrt(domain.parts())));
    return domain == Domain.REAL ? values.realPart() : values;
  }

  private int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
