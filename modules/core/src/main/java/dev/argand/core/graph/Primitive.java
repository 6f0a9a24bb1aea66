package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a {@link Node} computes from its inputs. The set is closed under differentiation. */
public sealed interface Primitive {
  /**
   * Data that the caller gives for each sample.
   *
   * @param name its name
   */
  record Input(String name) implements Primitive {}

  /**
   * A value that an executable keeps between runs: a weight, a moment, a learning rate.
   *
   * @param name its name; equal names are the same variable
   */
  record Variable(String name) implements Primitive {}

  /**
   * A fixed array.
   *
   * @param value the array
   */
  record Constant(Tensor value) implements Primitive {}

  /** The number of samples in the batch. */
  record BatchSize() implements Primitive {}

  /**
   * Uniform numbers in [0, 1), fixed by the run's seed, the sample's place in the batch and the
   * entry.
   *
   * @param stream tells independent sources apart
   */
  record Noise(long stream) implements Primitive {}

  /**
   * A formula applied entry by entry, with broadcasting.
   *
   * @param formula the formula, as {@link Formula#typed} gives it
   * @param names the variable that each input stands for
   */
  record Elementwise(Formula formula, List<String> names) implements Primitive {}

  /**
   * The input's entries, picked by an index map.
   *
   * @param map the map into the input
   */
  record View(IndexMap map) implements Primitive {}

  /**
   * The adjoint of views: each input is added into an array of zeros.
   *
   * @param maps where each input's entries go
   */
  record Scatter(List<IndexMap> maps) implements Primitive {}

  /**
   * The inputs joined.
   *
   * @param axis the axis along which they are joined
   */
  record Concat(int axis) implements Primitive {}

  /** The input's entries, in row-major order, under the node's shape. */
  record Reshape() implements Primitive {}

  /** The sum over each axis where the node's size is 1. */
  record Sum() implements Primitive {}

  /** The maximum over each axis where the node's size is 1. Equal winners share the gradient. */
  record Max() implements Primitive {}

  /** The sum over the samples of the batch. */
  record BatchSum() implements Primitive {}

  /**
   * A sum of products of two inputs, with no conjugate. Each letter labels an axis.
   *
   * @param left the first input's labels
   * @param right the second input's labels
   * @param result the result's labels; all others are summed over
   */
  record Contract(String left, String right, String result) implements Primitive {}

  /**
   * The cross-correlation of the first input with the second.
   *
   * @param geometry the strides, dilations, padding and groups
   */
  record Convolve(Convolution geometry) implements Primitive {}

  /**
   * The adjoint of {@link Convolve} in its weights: for each tap, the sum of the second input,
   * which is like the result, times the conjugate of the first.
   *
   * @param geometry that of the convolution
   */
  record Correlate(Convolution geometry) implements Primitive {}

  /**
   * The sums y[k] = scale · Σ x[n] exp(sign · 2πi (k − outputOrigin)(n − inputOrigin) / length) of
   * a complex input, where the length is that of the axis.
   *
   * @param axis the axis of n and k
   * @param sign −1 for the forward transform, 1 for the inverse
   * @param inputOrigin the input entry that stands for 0
   * @param outputOrigin the output entry that stands for 0
   * @param scale the factor on every sum
   */
  record Fourier(int axis, int sign, int inputOrigin, int outputOrigin, double scale)
      implements Primitive {
    /** Checks the sign. */
    public Fourier {
      checkArgument(sign == 1 || sign == -1, "the sign is %s", sign);
    }

    /** The conjugate transpose. */
    public Fourier adjoint() {
      return new Fourier(axis, -sign, outputOrigin, inputOrigin, scale);
    }

    /** The factors of the first {@code columns} inputs in the first {@code rows} sums. */
    public Tensor matrix(int length, int rows, int columns) {
      return Tensor.generateComplex(
          Shape.of(rows, columns),
          at -> {
            long steps = (long) (at / columns - outputOrigin) * (at % columns - inputOrigin);
            return FourierStages.turn(sign * steps, length).times(scale);
          });
    }

    /**
     * Whether a kernel should do it whole: the length is 2 to 1,024, with no prime factor above 7.
     */
    public boolean isOneStage(Shape input) {
      return FourierStages.isOneStage(input, axis);
    }

    /** The same sums from transforms that are {@linkplain #isOneStage one stage} each. */
    public Node inStages(Node input) {
      return FourierStages.KERNELS.transform(input, this);
    }
  }

  /**
   * The entries of the first input that the second names. Both have the node's size along the other
   * axes. An index that is not a whole number within the axis ends the run with an exception.
   *
   * @param axis the axis along which the indices count
   */
  record Gather(int axis) implements Primitive {}

  /**
   * The adjoint of {@link Gather}: zeros, with each entry of the first input added where the second
   * says.
   *
   * @param axis the axis along which the indices count
   */
  record ScatterAdd(int axis) implements Primitive {}

  /**
   * The indices that put a real input in rising order. Equal values keep their order, and NaN is
   * last.
   *
   * @param axis the axis to sort along
   */
  record SortOrder(int axis) implements Primitive {}

  /** The first input, with no gradient. Nothing that uses it runs before the other inputs exist. */
  record Detach() implements Primitive {}

  /** What a {@link Scan} hands to its body. Each is a value of its own. */
  final class Argument implements Primitive {
    private final boolean batched;

    private Argument(boolean batched) {
      this.batched = batched;
    }

    boolean isBatched() {
      return batched;
    }

    @Override
    public String toString() {
      return "Argument";
    }
  }

  /**
   * A loop, usually made by {@link Node#scan}. Its body is a graph of its own, which starts from
   * the arguments and from constants alone. The node's inputs stand for the {@link #arguments}: the
   * first carries, the sequences, and the invariants. The node has no value itself; {@link
   * ScanResult}s read from it. A backend without loops runs {@link Graph#unrolled}.
   *
   * @param steps how often the body runs
   * @param direction in which order the steps run
   * @param carries the arguments that one step hands to the next; all are batched
   * @param slices the arguments that hold the step's entry along the first axis of each sequence;
   *     all are batched
   * @param invariants the arguments that are the same at every step, such as weights
   * @param next the value of each carry after a step
   */
  record Scan(
      int steps,
      Direction direction,
      List<Node> carries,
      List<Node> slices,
      List<Node> invariants,
      List<Node> next)
      implements Primitive {
    /** The order of the steps. Either way, entry t of a sequence or an output belongs to step t. */
    public enum Direction {
      /** From step 0 up. */
      FORWARD,
      /** From the last step down. */
      BACKWARD;

      /** The step that runs when {@code done} of so many have. */
      public int step(int done, int steps) {
        return this == FORWARD ? done : steps - 1 - done;
      }

      /** The other direction. */
      public Direction opposite() {
        return this == FORWARD ? BACKWARD : FORWARD;
      }
    }

    /**
     * What one step gives, or a whole scan.
     *
     * @param carries the carries afterward
     * @param outputs the outputs; those of a whole scan have a new first axis for the steps
     */
    public record Values(List<Node> carries, List<Node> outputs) {
      /** Copies the lists. */
      public Values {
        carries = List.copyOf(carries);
        outputs = List.copyOf(outputs);
      }
    }

    /** Copies the lists, and checks that each carry keeps its shape and domain. */
    public Scan {
      checkArgument(steps > 0, "a scan needs at least one step, not %s", steps);
      carries = List.copyOf(carries);
      slices = List.copyOf(slices);
      invariants = List.copyOf(invariants);
      next = List.copyOf(next);
      for (int index = 0; index < carries.size(); index++) {
        Node before = carries.get(index);
        Node after = next.get(index);
        checkArgument(
            before.shape().equals(after.shape()) && before.domain() == after.domain(),
            "carry %s starts as %s %s, but a step makes it %s %s",
            index,
            before.domain(),
            before.shape(),
            after.domain(),
            after.shape());
      }
    }

    /** A new argument for a body. */
    public static Node argument(Shape shape, Domain domain, boolean batched) {
      return new Node(new Argument(batched), List.of(), shape, domain);
    }

    /** The carries, the slices and the invariants, in that order. */
    public List<Node> arguments() {
      return Stream.of(carries, slices, invariants).flatMap(List::stream).toList();
    }

    /** The node that runs this loop, with an input for each argument. */
    public Node on(List<Node> inputs) {
      checkArgument(inputs.size() == arguments().size(), "a scan needs an input for each argument");
      return new Node(this, inputs, Shape.SCALAR, Domain.REAL);
    }
  }

  /**
   * A result of the {@link Scan} that is the node's input.
   *
   * @param kind how it comes from the steps
   * @param value any value of the body; a scan computes what its carries and results need
   */
  record ScanResult(Kind kind, Node value) implements Primitive {
    /** How a result comes from the steps. */
    public enum Kind {
      /** A carry argument, as the step that runs last leaves it. */
      LAST,
      /** The value at each step, along a new first axis. */
      STACKED,
      /**
       * The sum over the steps of a value that is linear in sums over the batch, as a weight's
       * gradient is.
       */
      TOTAL;

      /** This result of a scan's node. */
      public Node of(Node scan, Node value) {
        Shape shape =
            this == STACKED
                ? value.shape().prepend(((Scan) scan.primitive()).steps())
                : value.shape();
        return new Node(new ScanResult(this, value), List.of(scan), shape, value.domain());
      }
    }

    /** The results among some nodes, by the node of their scan. */
    public static Map<Node, List<Node>> byScan(List<Node> nodes) {
      return nodes.stream()
          .filter(node -> node.primitive() instanceof ScanResult)
          .collect(
              Collectors.groupingBy(
                  node -> node.inputs().getFirst(), LinkedHashMap::new, Collectors.toList()));
    }
  }
}
