package dev.argand.plugin.layers.fourier;

import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.List;

/**
 * Some of the sums of a {@link Primitive.Fourier} transform. An input shorter than the length
 * counts as padded with zeros. With few inputs or outputs, a matrix is cheaper than the whole
 * transform.
 *
 * @param length the period
 * @param sign −1 for the forward transform, 1 for the inverse
 * @param inputOrigin the input entry that stands for 0
 * @param outputOrigin the output entry that stands for 0
 * @param scale the factor on every sum
 */
record Dft(int length, int sign, int inputOrigin, int outputOrigin, double scale) {
  /** The most entries in a matrix that stands for a transform with few inputs or outputs. */
  static final int MATRIX_ENTRIES = 1 << 18;

  private static final int FEW = 32;

  /** The first {@code outputs} sums along an axis. */
  Node along(Node x, int axis, int outputs) {
    int inputs = x.shape().get(axis);
    return isDirect(inputs, outputs)
        ? x.multiplyAlong(axis, Node.constant(sums(axis).matrix(length, outputs, inputs)))
        : x.pad(axis, 0, length - inputs, false).fft(sums(axis)).slice(axis, 0, outputs);
  }

  /** The real parts of all sums along an axis. */
  Node realPartAlong(Node x, int axis) {
    int inputs = x.shape().get(axis);
    if (!isDirect(inputs, length)) {
      return along(x, axis, length).map("re(z)");
    }
    Tensor matrix = sums(axis).matrix(length, length, inputs);
    Tensor parts = Tensor.concat(1, List.of(matrix.realPart(), matrix.imaginaryPart()));
    return Node.concat(axis, List.of(x.map("re(z)"), x.map("-im(z)")))
        .multiplyAlong(axis, Node.constant(parts));
  }

  private Primitive.Fourier sums(int axis) {
    return new Primitive.Fourier(axis, sign, inputOrigin, outputOrigin, scale);
  }

  private static boolean isDirect(int inputs, int outputs) {
    return Math.min(inputs, outputs) <= FEW && (long) inputs * outputs <= MATRIX_ENTRIES;
  }
}
