package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A value in a computation. Immutable; every method describes a new value and computes nothing.
 *
 * <p>A shape is that of <em>one sample</em> and has no batch axis. A node that depends on an {@link
 * #input} is {@linkplain #isBatched batched}: it has a value for each sample, and only {@link
 * #sumOverBatch} mixes them. Whole numbers, such as labels, are held as real values.
 */
public final class Node {
  private static final AtomicLong CREATED = new AtomicLong();
  private static final Formula A = new Formula.Variable("a");
  private static final Formula B = new Formula.Variable("b");

  private static final ScopedValue<String> LABEL = ScopedValue.newInstance();
  private static final ScopedValue<Boolean> ANY_SIZE = ScopedValue.newInstance();

  private final String label = LABEL.orElse("");
  private final long order = CREATED.getAndIncrement();
  private final Primitive primitive;
  private final List<Node> inputs;
  private final Shape shape;
  private final Domain domain;
  private final boolean batched;

  Node(Primitive primitive, List<Node> inputs, Shape shape, Domain domain) {
    checkArgument(shape.entries() > 0, "shape %s is empty", shape);
    this.primitive = primitive;
    this.inputs = List.copyOf(inputs);
    this.shape = shape;
    this.domain = domain;
    this.batched =
        switch (primitive) {
          case Primitive.Input _, Primitive.Noise _, Primitive.Scan _ -> true;
          case Primitive.Argument argument -> argument.isBatched();
          case Primitive.ScanResult result -> result.kind() != Primitive.ScanResult.Kind.TOTAL;
          case Primitive.BatchSum _ -> false;
          case Primitive.Detach _ -> inputs.getFirst().batched;
          default -> Iterables.any(inputs, Node::isBatched);
        };
  }

  /** A node that is complex if any input is. */
  Node(Primitive primitive, List<Node> inputs, Shape shape) {
    this(
        primitive,
        inputs,
        shape,
        Iterables.any(inputs, input -> input.domain == Domain.COMPLEX)
            ? Domain.COMPLEX
            : Domain.REAL);
  }

  /** Data that the caller gives for each sample. */
  public static Node input(String name, Shape shape, Domain domain) {
    return new Node(new Primitive.Input(name), List.of(), shape, domain);
  }

  /** A value that an executable keeps between runs, zero until it is set. */
  public static Node variable(String name, Shape shape, Domain domain) {
    return new Node(new Primitive.Variable(name), List.of(), shape, domain);
  }

  /** A fixed array. */
  public static Node constant(Tensor value) {
    return new Node(new Primitive.Constant(value), List.of(), value.shape(), value.domain());
  }

  /** A fixed real number. */
  public static Node constant(double value) {
    return map(Formula.of(value), Map.of());
  }

  /** 0, 1, …, {@code count} − 1. */
  public static Node range(int count) {
    return constant(Tensor.generateReal(Shape.of(count), index -> index));
  }

  /** The number of samples in the batch. */
  public static Node batchSize() {
    return new Node(new Primitive.BatchSize(), List.of(), Shape.SCALAR, Domain.REAL);
  }

  /** Uniform numbers in [0, 1), new for each sample, seed and {@code stream}. */
  public static Node noise(Shape shape, long stream) {
    return new Node(new Primitive.Noise(stream), List.of(), shape, Domain.REAL);
  }

  /**
   * A formula applied entry by entry to the values that it names, broadcast as in NumPy. The result
   * is real if the formula {@linkplain Formula#domain provably is}: write {@code sqrt(abs(v))} for
   * the real root of a value that you know is not negative.
   *
   * @throws dev.argand.core.ArgandException if a value is named {@code i} or {@code pi}, which are
   *     constants
   */
  public static Node map(Formula formula, Map<String, Node> values) {
    return Elementwise.of(formula, values);
  }

  /** As {@link #map(Formula, Map)}, from the formula's text. */
  public static Node map(String formula, Map<String, Node> values) {
    return map(Elementwise.parse(formula), values);
  }

  /** A formula in {@code z} applied to each entry. */
  public Node map(Formula formula) {
    return map(formula, Map.of("z", this));
  }

  /** A formula in {@code z} applied to each entry. */
  public Node map(String formula) {
    return map(Elementwise.parse(formula));
  }

  /** The sum, with broadcasting. */
  public Node plus(Node other) {
    return combine(Op.ADD, other);
  }

  /** The difference, with broadcasting. */
  public Node minus(Node other) {
    return combine(Op.SUBTRACT, other);
  }

  /** The product entry by entry, with broadcasting. */
  public Node times(Node other) {
    return combine(Op.MULTIPLY, other);
  }

  /** The product with a number. */
  public Node times(double factor) {
    if (isForAnySize()) {
      return times(constant(factor));
    }
    return factor == 1 ? this : map(Formula.z().times(Formula.of(factor)));
  }

  /** The quotient entry by entry, with broadcasting. */
  public Node over(Node other) {
    return combine(Op.DIVIDE, other);
  }

  private Node combine(Op op, Node other) {
    return map(Formula.call(op, A, B), Map.of("a", this, "b", other));
  }

  /** The conjugate. */
  public Node conj() {
    return domain == Domain.REAL ? this : map(Formula.z().apply(Op.CONJ));
  }

  /** The same numbers as complex values. */
  public Node toComplex() {
    return domain == Domain.COMPLEX
        ? this
        : new Node(
            new Primitive.Elementwise(Formula.z(), List.of("z")),
            List.of(this),
            shape,
            Domain.COMPLEX);
  }

  /** The same value, with no gradient; what uses it runs only once {@code after} are computed. */
  public Node detach(Node... after) {
    List<Node> all = new ArrayList<>(List.of(after));
    all.addFirst(this);
    return new Node(new Primitive.Detach(), all, shape, domain);
  }

  /** The entries that an index map picks. */
  public Node view(IndexMap map) {
    map.checkInside(shape);
    return new Node(new Primitive.View(map), List.of(this), map.shape());
  }

  /** Zeros of the given shape, with each value added at the entries that its map picks. */
  public static Node scatter(Shape shape, List<Node> values, List<IndexMap> maps) {
    for (int index = 0; index < values.size(); index++) {
      maps.get(index).checkInside(shape);
      checkArgument(
          maps.get(index).shape().equals(values.get(index).shape),
          "%s does not fit its map",
          values.get(index));
    }
    return new Node(new Primitive.Scatter(List.copyOf(maps)), values, shape);
  }

  /** The values joined along an axis; complex if any is. */
  public static Node concat(int axis, List<Node> values) {
    return Movement.concat(axis, values);
  }

  /** The same entries, in row-major order, under another shape. */
  public Node reshape(Shape other) {
    checkArgument(
        other.equals(shape) || other.size() == shape.size(),
        "cannot reshape %s to %s",
        shape,
        other);
    return other.equals(shape) && !isForAnySize()
        ? this
        : new Node(new Primitive.Reshape(), List.of(this), other);
  }

  /** The same entries with axes of size 1 added at the end, up to the given rank. */
  public Node withRank(int rank) {
    return reshape(Shape.of(Collections.nCopies(rank - shape.rank(), 1)).prepend(shape.toArray()));
  }

  /** The axes reordered: axis j of the result is axis {@code order[j]}. */
  public Node permute(int... order) {
    return Movement.permute(this, order);
  }

  /** This value stretched to a shape, as in NumPy. */
  public Node broadcastTo(Shape other) {
    return Movement.broadcast(this, other);
  }

  /** The entries from {@code from} up to {@code to} along an axis. */
  public Node slice(int axis, int from, int to) {
    return stride(axis, from, to - from, 1);
  }

  /** {@code count} entries along an axis, {@code step} apart; a negative step runs backward. */
  public Node stride(int axis, int first, int count, int step) {
    return first == 0 && step == 1 && count == shape.get(axis) && !isForAnySize()
        ? this
        : view(Movement.strided(shape, axis, first, count, step));
  }

  /** The adjoint of {@link #stride}: the entries set {@code step} apart among zeros. */
  public Node spread(int axis, int first, int step, int length) {
    return scatter(
        shape.with(axis, length),
        List.of(this),
        List.of(Movement.strided(shape, axis, first, shape.get(axis), step)));
  }

  /** An axis extended by zeros, or by wrapping any number of times. A negative amount crops. */
  public Node pad(int axis, int before, int after, boolean circular) {
    return Movement.pad(this, axis, before, after, circular);
  }

  /** A circular shift: entry i moves to i + {@code by}. */
  public Node roll(int axis, int by) {
    return pad(axis, by, -by, true);
  }

  /**
   * Sliding windows over the spatial axes, with no padding: [channels, *space] becomes [channels,
   * *positions, *window].
   */
  public Node windows(List<Integer> window, List<Integer> stride) {
    return Convolution.windows(this, window, stride);
  }

  /** The sum over some axes, which stay with size 1. */
  public Node sum(int... axes) {
    return reduce(new Primitive.Sum(), axes);
  }

  /** The sum of all entries of a sample, as a scalar. */
  public Node sumAll() {
    return sum(IntStream.range(0, shape.rank()).toArray()).reshape(Shape.SCALAR);
  }

  /** The mean over some axes, which stay with size 1. */
  public Node mean(int... axes) {
    return sum(axes).times(1 / Shape.of(Arrays.stream(axes).map(shape::get).toArray()).entries());
  }

  /** The maximum of real values over some axes, which stay with size 1. Ties share the gradient. */
  public Node max(int... axes) {
    checkArgument(domain == Domain.REAL, "complex values have no maximum");
    return reduce(new Primitive.Max(), axes);
  }

  private Node reduce(Primitive reduction, int[] axes) {
    Shape reduced = shape;
    for (int axis : axes) {
      checkArgument(axis >= 0 && axis < shape.rank(), "shape %s has no axis %s", shape, axis);
      reduced = reduced.with(axis, 1);
    }
    return reduced.equals(shape) && !isForAnySize()
        ? this
        : new Node(reduction, List.of(this), reduced);
  }

  /** The sum over the samples of the batch; the result is not batched. */
  public Node sumOverBatch() {
    return batched ? new Node(new Primitive.BatchSum(), List.of(this), shape) : times(batchSize());
  }

  /** The mean over the samples of the batch; the result is not batched. */
  public Node meanOverBatch() {
    return batched ? sumOverBatch().over(batchSize()) : this;
  }

  /**
   * A sum of products in Einstein's notation, such as {@code "oi,i->o"}, with no conjugate. Each
   * letter occurs in at least two of the three terms, and at most once in each.
   */
  public static Node contract(String notation, Node left, Node right) {
    return Einstein.contract(notation, left, right);
  }

  /** Cross-correlates [in, *space] with weights [out, in / groups, *kernel]. */
  public Node convolve(Node weights, Convolution geometry) {
    return geometry.node(this, weights);
  }

  /**
   * The transpose, with no conjugate, of {@link #convolve} on an input of the given shape: takes
   * [out, *positions] and the same weights, and gives that shape.
   */
  public Node convolveTransposed(Node weights, Convolution geometry, Shape result) {
    return TransposedConvolution.of(this, weights, geometry, result);
  }

  /**
   * A loop whose body is described, differentiated and compiled once, however many steps it has.
   *
   * <p>The body takes the carries and one entry of each sequence, and gives the next carries and
   * its outputs. It may use any other value, such as a weight, and may itself scan. Such a value is
   * the same at every step, so noise must come as a sequence. A body that sums over the batch is
   * written out for each step.
   *
   * @param initial the carries before the first step, whose shapes and domains they keep
   * @param sequences values with an entry for each step along their first axis
   * @return the carries after the last step, and each output with a new first axis for the steps
   */
  public static Primitive.Scan.Values scan(
      int steps,
      Primitive.Scan.Direction direction,
      List<Node> initial,
      List<Node> sequences,
      BiFunction<List<Node>, List<Node>, Primitive.Scan.Values> body) {
    return Scans.of(steps, direction, initial, sequences, body);
  }

  /** The roots, computed with some nodes replaced by others of their shapes and domains. */
  public static List<Node> substitute(List<Node> roots, Map<Node, Node> replacements) {
    Map<Node, Node> done = new HashMap<>(replacements);
    for (Node node :
        closure(
            roots.stream().filter(root -> !done.containsKey(root)).toList(),
            replacements::containsKey)) {
      if (node.inputs.stream().anyMatch(done::containsKey)) {
        done.put(
            node,
            node.withInputs(
                node.inputs.stream().map(input -> done.getOrDefault(input, input)).toList()));
      }
    }
    return roots.stream().map(root -> done.getOrDefault(root, root)).toList();
  }

  /** Runs {@code build}; the nodes that it makes get a label, which plans and profiles show. */
  public static <T> T labelled(String label, Supplier<T> build) {
    return ScopedValue.where(LABEL, label).call(build::get);
  }

  /**
   * Runs {@code build} for a graph that is to serve other spatial sizes too, as an exported one is.
   * No step is then left out just because it changes nothing at this size.
   */
  public static <T> T forAnySize(Supplier<T> build) {
    return ScopedValue.where(ANY_SIZE, true).call(build::get);
  }

  /**
   * Whether the graph is being built {@linkplain #forAnySize for any size}. A layer that picks its
   * method by the size, or makes a table that depends on it, should then give the same values by
   * one method, with tables computed from {@link #range}.
   */
  public static boolean isForAnySize() {
    return ANY_SIZE.isBound();
  }

  /** What this node is part of, such as a layer; empty unless it was made {@link #labelled}. */
  public String label() {
    return label;
  }

  /** A matrix [outputs, inputs] times each line along an axis. */
  public Node multiplyAlong(int axis, Node matrix) {
    Shape lines =
        Shape.of(
            shape.size() / shape.from(axis).size(), shape.get(axis), shape.from(axis + 1).size());
    return contract("kn,anb->akb", matrix, reshape(lines))
        .reshape(shape.with(axis, matrix.shape.get(0)));
  }

  /** The discrete Fourier transform along an axis of any size up to 2²⁴, as NumPy's. */
  public Node fft(int axis) {
    return fft(new Primitive.Fourier(axis, -1, 0, 0, 1));
  }

  /** A Fourier transform with any direction, origins and scale. */
  public Node fft(Primitive.Fourier sums) {
    return FourierStages.node(this, sums);
  }

  /** The inverse of {@link #fft(int)}. */
  public Node ifft(int axis) {
    return fft(new Primitive.Fourier(axis, 1, 0, 0, 1.0 / shape.get(axis)));
  }

  /**
   * The entries that {@code indices} name along an axis, as NumPy's {@code take_along_axis}; the
   * other axes broadcast. The axis has at most 2²⁴ entries, so every index is exact in single
   * precision. An index that is not a whole number within the axis ends the run with an exception.
   */
  public Node gather(int axis, Node indices) {
    return Indexing.gather(this, axis, indices);
  }

  /**
   * The adjoint of {@link #gather}: {@code length} zeros along an axis, with each entry added at
   * its index.
   */
  public Node scatterAdd(int axis, Node indices, int length) {
    return Indexing.scatterAdd(this, axis, indices, length);
  }

  /**
   * The indices with which {@link #gather} sorts real values upward; ties keep their order, and NaN
   * is last.
   */
  public Node sortOrder(int axis) {
    return Indexing.sortOrder(this, axis);
  }

  /**
   * The same value from the same inputs without a weight gradient, Fourier transform, gather,
   * scatter-add or sort order, for a backend that has no kernel for them. The last three then
   * compare all pairs, and a bad index gives NaN.
   */
  public Node decomposed() {
    return switch (primitive) {
      case Primitive.Correlate(Convolution geometry) ->
          geometry.correlate(inputs.getFirst(), inputs.getLast(), shape);
      case Primitive.Fourier sums -> FourierStages.MATRICES.transform(inputs.getFirst(), sums);
      case Primitive.Gather(int axis) ->
          Indexing.gatherByPairs(inputs.getFirst(), axis, inputs.getLast());
      case Primitive.ScatterAdd(int axis) ->
          Indexing.scatterAddByPairs(inputs.getFirst(), axis, inputs.getLast(), shape.get(axis));
      case Primitive.SortOrder(int axis) -> Indexing.sortOrderByPairs(inputs.getFirst(), axis);
      default -> this;
    };
  }

  /** What this node computes. */
  public Primitive primitive() {
    return primitive;
  }

  /** What it computes that from. */
  public List<Node> inputs() {
    return inputs;
  }

  /** The same computation on other inputs, of the same shapes and domains. */
  public Node withInputs(List<Node> others) {
    for (int index = 0; index < inputs.size(); index++) {
      Node old = inputs.get(index);
      Node other = others.get(index);
      checkArgument(
          old.shape.equals(other.shape) && old.domain == other.domain,
          "%s cannot stand for %s",
          other,
          old);
    }
    return labelled(
        label,
        () ->
            primitive instanceof Primitive.BatchSum
                ? others.getFirst().sumOverBatch()
                : new Node(primitive, others, shape, domain));
  }

  /**
   * The same computation with another size along an axis, where it treats each position alone. The
   * inputs that have that axis must have been cut to this size too.
   */
  public Node resized(int axis, int size, List<Node> others) {
    checkArgument(others.size() == inputs.size(), "%s takes %s inputs", this, inputs.size());
    return labelled(label, () -> new Node(primitive, others, shape.with(axis, size), domain));
  }

  /** The shape of one sample. */
  public Shape shape() {
    return shape;
  }

  /** Real or complex. */
  public Domain domain() {
    return domain;
  }

  /** Whether each sample has its own value. */
  public boolean isBatched() {
    return batched;
  }

  /** The roots and all that they depend on, in order of creation, so inputs come first. */
  public static List<Node> closure(Collection<Node> roots) {
    return closure(roots, _ -> false);
  }

  /**
   * As {@link #closure(Collection)}, without the {@code known} inputs and what lies behind them.
   */
  public static List<Node> closure(Collection<Node> roots, Predicate<Node> known) {
    Set<Node> seen = new HashSet<>(roots);
    Deque<Node> open = new ArrayDeque<>(seen);
    while (!open.isEmpty()) {
      for (Node input : open.pop().inputs) {
        if (!known.test(input) && seen.add(input)) {
          open.push(input);
        }
      }
    }
    return seen.stream().sorted(Comparator.comparingLong(node -> node.order)).toList();
  }

  @Override
  public String toString() {
    return primitive.getClass().getSimpleName() + " " + domain + " " + shape;
  }
}
