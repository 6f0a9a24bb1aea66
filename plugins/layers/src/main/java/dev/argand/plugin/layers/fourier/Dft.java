package dev.argand.plugin.layers.fourier;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The sums y[k] = scale · Σ x[n] exp(sign · 2πi (k − outputOrigin)(n − inputOrigin) / length) along
 * one axis, in stages of butterflies or small matrices. Origins and scale end up inside their
 * tables, so centring costs nothing. An input shorter than the length counts as padded with zeros.
 *
 * @param length the period
 * @param sign −1 for the forward transform, 1 for the inverse
 * @param inputOrigin the input entry that stands for 0
 * @param outputOrigin the output entry that stands for 0
 * @param scale the factor on every sum
 */
record Dft(int length, int sign, int inputOrigin, int outputOrigin, double scale) {
  /** The longest axis; its tables of twiddle factors are held in memory. */
  private static final int MAX_LENGTH = 1 << 24;

  private static final int RADIX = 32;

  /** Butterflies work on whole rows behind the axis, which must be long enough to fill a vector. */
  private static final int LONG_ROW = 16;

  /** Up to here one matrix is cheaper than the two longer transforms of a chirp convolution. */
  private static final int DIRECT_PRIME = 160;

  /** The most entries in a matrix that stands for a transform with few inputs or outputs. */
  static final int MATRIX_ENTRIES = 1 << 18;

  /** The size of an axis, if it can be transformed. A prime one takes longer transforms within. */
  static int lengthOf(Node x, int axis) {
    int length = x.shape().get(axis);
    if (length > MAX_LENGTH) {
      throw new ArgandException(
          "an axis of size " + length + " is too long to transform; the limit is " + MAX_LENGTH);
    }
    return length;
  }

  /** The first {@code outputs} sums along an axis. */
  Node along(Node x, int axis, int outputs) {
    return Lines.map(x, axis, lines -> transform(lines, outputs));
  }

  /** The real parts of all sums along an axis. */
  Node realPartAlong(Node x, int axis) {
    if (!isDirect(x.shape().get(axis), length)) {
      return along(x, axis, length).map("re(z)");
    }
    Tensor matrix = matrix(length, x.shape().get(axis));
    Tensor parts = Tensor.concat(1, List.of(matrix.realPart(), matrix.imaginaryPart()));
    return Lines.map(
        Node.concat(axis, List.of(x.map("re(z)"), x.map("-im(z)"))),
        axis,
        lines -> Lines.multiply(parts, lines));
  }

  private Node transform(Node lines, int outputs) {
    int inputs = lines.shape().get(1);
    boolean whole = inputs == length && outputs == length;
    boolean butterflies = length % 2 == 0 && lines.shape().get(2) >= LONG_ROW;
    if (isDirect(inputs, outputs) && !(butterflies && whole)) {
      return Lines.multiply(matrix(outputs, inputs), lines);
    }
    int radix = radix();
    if (radix == length && !butterflies) {
      return bluestein(lines, outputs);
    }
    Node padded = lines.pad(1, 0, length - inputs, false);
    return (butterflies ? byButterflies(padded) : cooleyTukey(padded, radix)).slice(1, 0, outputs);
  }

  private boolean isDirect(int inputs, int outputs) {
    return (Math.min(inputs, outputs) <= RADIX && (long) inputs * outputs <= MATRIX_ENTRIES)
        || (length <= DIRECT_PRIME && radix() == length);
  }

  /** The factor for the first stage: one that makes all stages about equal, or the least prime. */
  private int radix() {
    double stages = Math.ceil(Math.log(length) / Math.log(RADIX) - 1e-9);
    double even = Math.pow(length, 1 / Math.max(2, stages));
    int best = length;
    for (int factor = 2; factor * factor <= length; factor++) {
      if (length % factor == 0 && (best == length || factor <= even + 0.5)) {
        best = factor;
      }
    }
    return best;
  }

  /**
   * With n = rest · n₁ + n₂ and k = k₁ + radix · k₂: a transform over n₁, a twiddle, one over n₂.
   */
  private Node cooleyTukey(Node lines, int radix) {
    int before = lines.shape().get(0);
    int after = lines.shape().get(2);
    int rest = length / radix;
    Node first =
        new Dft(radix, sign, 0, outputOrigin, 1)
            .along(lines.reshape(Shape.of(before, radix, rest, after)), 1, radix);
    Node twiddles = Node.constant(matrix(radix, rest)).withRank(3).permute(1, 0, 2);
    Node turned = first.permute(0, 2, 1, 3).times(twiddles);
    return finish(turned);
  }

  /** The same with the first transform written out, so that it and the twiddle are one pass. */
  private Node byButterflies(Node lines) {
    int radix = length % 4 == 0 ? 4 : 2;
    int rest = length / radix;
    Shape piece = Shape.of(lines.shape().get(0), rest, 1, lines.shape().get(2));
    List<Node> sums =
        butterflies(
            IntStream.range(0, radix)
                .mapToObj(n -> lines.slice(1, n * rest, (n + 1) * rest).reshape(piece))
                .toList());
    Node twiddles = Node.constant(matrix(radix, rest));
    List<Node> turned = new ArrayList<>();
    for (int k = 0; k < radix; k++) {
      Node twiddle = twiddles.slice(0, k, k + 1).reshape(Shape.of(rest, 1, 1));
      turned.add(sums.get(Math.floorMod(k - outputOrigin, radix)).times(twiddle));
    }
    return finish(Node.concat(2, turned));
  }

  /** The plain transform of a few arrays, by radix 2. */
  private List<Node> butterflies(List<Node> values) {
    int half = values.size() / 2;
    if (half == 0) {
      return values;
    }
    List<Node> sums = new ArrayList<>();
    List<Node> differences = new ArrayList<>();
    for (int n = 0; n < half; n++) {
      Complex root = turn(n, values.size());
      sums.add(values.get(n).plus(values.get(n + half)));
      differences.add(
          values
              .get(n)
              .minus(values.get(n + half))
              .map(Formula.z().times(new Formula.Constant(root.re(), root.im()))));
    }
    List<List<Node>> byParity = List.of(butterflies(sums), butterflies(differences));
    return IntStream.range(0, values.size()).mapToObj(k -> byParity.get(k % 2).get(k / 2)).toList();
  }

  /** The transform over n₂ of [before, n₂, k₁, after], as lines again. */
  private Node finish(Node turned) {
    Shape shape = turned.shape();
    int rest = shape.get(1);
    Node all = rest == 1 ? turned : new Dft(rest, sign, inputOrigin, 0, 1).along(turned, 1, rest);
    return all.reshape(Shape.of(shape.get(0), length, shape.get(3)));
  }

  /**
   * Since 2kn = k² + n² − (k − n)², the sums are a convolution with a chirp, at a smooth length.
   */
  private Node bluestein(Node lines, int outputs) {
    int inputs = lines.shape().get(1);
    int padded = smoothFrom(inputs + outputs - 1);
    Dft forward = new Dft(padded, -1, 0, 0, 1);
    Node kernel =
        column(
            padded,
            at -> chirp((at < outputs ? at : at - padded) - outputOrigin + inputOrigin).conj());
    Node spectrum =
        forward
            .along(lines.times(column(inputs, n -> chirp(n - inputOrigin))), 1, padded)
            .times(forward.along(kernel, 0, padded));
    return new Dft(padded, 1, 0, 0, scale / padded)
        .along(spectrum, 1, outputs)
        .times(column(outputs, k -> chirp(k - outputOrigin)));
  }

  /** The next number of the form m · 2ⁿ with m from 8 to 16. */
  private static int smoothFrom(int least) {
    int step = Math.max(1, Integer.highestOneBit(least) / 8);
    return Math.ceilDiv(least, step) * step;
  }

  private static Node column(int size, IntFunction<Complex> entry) {
    return Node.constant(Tensor.generateComplex(Shape.of(size, 1), entry));
  }

  private Complex chirp(long index) {
    return turn(index * index, 2L * length);
  }

  private Tensor matrix(int rows, int columns) {
    return Tensor.generateComplex(
        Shape.of(rows, columns),
        at ->
            turn((long) (at / columns - outputOrigin) * (at % columns - inputOrigin), length)
                .times(scale));
  }

  /** exp(sign · 2πi · steps / period), exact at the quarter turns. */
  private Complex turn(long steps, long period) {
    long quarters = 4 * Math.floorMod(sign * steps, period);
    double angle = Math.PI / 2 * (double) (quarters % period) / (double) period;
    double cos = Math.cos(angle);
    double sin = Math.sin(angle);
    return switch ((int) (quarters / period)) {
      case 0 -> new Complex(cos, sin);
      case 1 -> new Complex(-sin, cos);
      case 2 -> new Complex(-cos, -sin);
      default -> new Complex(sin, -cos);
    };
  }
}
