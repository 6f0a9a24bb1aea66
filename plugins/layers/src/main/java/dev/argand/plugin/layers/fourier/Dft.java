package dev.argand.plugin.layers.fourier;

import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.List;
import java.util.Map;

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

  /** Up to so many inputs or outputs, a matrix does it. */
  static final int FEW = 32;

  /** The first {@code outputs} sums along an axis. */
  Node along(Node x, int axis, int outputs) {
    int inputs = x.shape().get(axis);
    return isDirect(inputs, outputs)
        ? x.multiplyAlong(axis, matrix(axis, outputs, inputs))
        : byTransform(x, axis, outputs);
  }

  /** The same from the whole transform, however few they are. */
  Node byTransform(Node x, int axis, int outputs) {
    Node padded = x.pad(axis, 0, length - x.shape().get(axis), false);
    return padded.fft(sums(axis)).slice(axis, 0, outputs);
  }

  private Node matrix(int axis, int rows, int columns) {
    if (!Node.isForAnySize()) {
      return Node.constant(sums(axis).matrix(length, rows, columns));
    }
    Node steps =
        Node.range(rows)
            .minus(Node.constant(outputOrigin))
            .withRank(2)
            .times(Node.range(columns).minus(Node.constant(inputOrigin)));
    // Whole turns go first, while the numbers are exact.
    return Node.map(
            "exp(i * (turn * (steps - n * round(steps / n)) / n))",
            Map.of(
                "steps",
                steps,
                "n",
                Node.constant(length),
                "turn",
                Node.constant(2 * Math.PI * sign)))
        .times(scale);
  }

  /** The real parts of all sums along an axis. */
  Node realPartAlong(Node x, int axis) {
    int inputs = x.shape().get(axis);
    if (!isDirect(inputs, length)) {
      return along(x, axis, length).map("re(z)");
    }
    if (Node.isForAnySize()) {
      return x.multiplyAlong(axis, matrix(axis, length, inputs)).map("re(z)");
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
    return Math.min(inputs, outputs) <= FEW
        && ((long) inputs * outputs <= MATRIX_ENTRIES || Node.isForAnySize());
  }
}
