package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Writes a Fourier transform as shorter ones. A composite length is split in two, with twiddle
 * factors in between, and a long prime one becomes a convolution with a chirp. Origins and scale
 * end up inside the tables, so centring costs nothing.
 */
enum FourierStages {
  /** Down to small matrices, so that no transform is left. */
  MATRICES,
  /** Down to the transforms that a kernel does in one stage. */
  KERNELS;

  /** The tables of twiddle factors are held in memory. */
  private static final int MAX_LENGTH = 1 << 24;

  private static final int LONGEST_KERNEL = 1024;
  private static final int LONGEST_MATRIX = 32;

  /** Up to here one matrix is cheaper than the two longer transforms of a chirp convolution. */
  private static final int DIRECT_PRIME = 160;

  /** A kernel has a line in each lane, so it wants this many side by side. */
  private static final int LINES = 16;

  static Node node(Node x, Primitive.Fourier sums) {
    checkArgument(
        sums.axis() >= 0 && sums.axis() < x.shape().rank(),
        "shape %s has no axis %s",
        x.shape(),
        sums.axis());
    int length = x.shape().get(sums.axis());
    if (length > MAX_LENGTH) {
      throw new ArgandException(
          "an axis of size " + length + " is too long to transform; the limit is " + MAX_LENGTH);
    }
    return new Node(sums, List.of(x.toComplex()), x.shape());
  }

  static boolean isOneStage(Shape shape, int axis) {
    int length = shape.get(axis);
    // Split in two, even a single line has neighbours.
    boolean wantsNeighbours = shape.from(axis + 1).size() < LINES && radix(length) >= LINES;
    return length > 1 && length <= LONGEST_KERNEL && isSmooth(length) && !wantsNeighbours;
  }

  private static boolean isSmooth(int length) {
    for (int prime : List.of(2, 3, 5, 7)) {
      while (length % prime == 0) {
        length /= prime;
      }
    }
    return length == 1;
  }

  /** The largest factor that is at most the square root. */
  private static int radix(int length) {
    int radix = (int) Math.sqrt(length);
    while (length % radix != 0) {
      radix--;
    }
    return radix;
  }

  Node transform(Node x, Primitive.Fourier sums) {
    int length = x.shape().get(sums.axis());
    if (this == KERNELS && isOneStage(x.shape(), sums.axis())) {
      return x.fft(sums);
    }
    int radix = radix(length);
    if (length <= (radix == 1 ? DIRECT_PRIME : LONGEST_MATRIX)) {
      return x.multiplyAlong(sums.axis(), Node.constant(sums.matrix(length, length, length)));
    }
    return radix == 1 ? bluestein(x, sums) : cooleyTukey(x, sums, radix);
  }

  /**
   * With n = rest · n₁ + n₂ and k = k₁ + radix · k₂: a transform over n₁, a twiddle, one over n₂.
   */
  private Node cooleyTukey(Node x, Primitive.Fourier sums, int radix) {
    int axis = sums.axis();
    int length = x.shape().get(axis);
    int rest = length / radix;
    List<Integer> sizes = new ArrayList<>(x.shape().with(axis, rest).toList());
    sizes.add(axis, radix);
    Node first =
        transform(
            x.reshape(Shape.of(sizes)),
            new Primitive.Fourier(axis, sums.sign(), 0, sums.outputOrigin(), 1));
    Node twiddles = Node.constant(sums.matrix(length, radix, rest)).withRank(sizes.size() - axis);
    int[] swapped = IntStream.range(0, sizes.size()).toArray();
    swapped[axis] = axis + 1;
    swapped[axis + 1] = axis;
    return transform(
            first.times(twiddles).permute(swapped),
            new Primitive.Fourier(axis, sums.sign(), sums.inputOrigin(), 0, 1))
        .reshape(x.shape());
  }

  /**
   * Since 2kn = k² + n² − (k − n)², the sums are a convolution with a chirp, at a smooth length.
   */
  private Node bluestein(Node x, Primitive.Fourier sums) {
    int axis = sums.axis();
    int length = x.shape().get(axis);
    int padded = smoothFrom(2 * length - 1);
    LongFunction<Complex> chirp = at -> turn(sums.sign() * at * at, 2L * length);
    int lag = sums.inputOrigin() - sums.outputOrigin();
    Node kernel =
        line(x, axis, padded, at -> chirp.apply((at < length ? at : at - padded) + lag).conj());
    Node chirped = x.times(line(x, axis, length, n -> chirp.apply(n - sums.inputOrigin())));
    Primitive.Fourier forward = new Primitive.Fourier(axis, -1, 0, 0, 1);
    Node spectrum =
        transform(chirped.pad(axis, 0, padded - length, false), forward)
            .times(transform(kernel, forward));
    return transform(spectrum, new Primitive.Fourier(axis, 1, 0, 0, sums.scale() / padded))
        .slice(axis, 0, length)
        .times(line(x, axis, length, k -> chirp.apply(k - sums.outputOrigin())));
  }

  /** The next smooth number of the form m · 2ⁿ with m from 8 to 16. */
  private static int smoothFrom(int least) {
    int step = Integer.highestOneBit(least) / 8;
    int multiple = Math.ceilDiv(least, step);
    return (isSmooth(multiple) ? multiple : multiple + 1) * step;
  }

  /** Constants along one axis of a value like {@code x}. */
  private static Node line(Node x, int axis, int size, IntFunction<Complex> entry) {
    Shape ones = Shape.of(Collections.nCopies(x.shape().rank(), 1));
    return Node.constant(Tensor.generateComplex(ones.with(axis, size), entry));
  }

  /** exp(2πi · steps / period), exact at the quarter turns. */
  static Complex turn(long steps, long period) {
    long quarters = 4 * Math.floorMod(steps, period);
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
