package dev.argand.nn.stream;

import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.Arrays;

/**
 * An array that is written and read again and again. Seen as rows, it has one for each channel of
 * each signal, and its last axis is time.
 */
public final class Block {
  private final Plane[] parts;
  private final Tensor tensor;
  private final Tensor.Builder room;
  private final int length;
  private final int rows;

  /** Zeros. */
  Block(Shape shape, Domain domain, Precision precision) {
    parts = new Plane[domain.parts()];
    Arrays.setAll(parts, _ -> Plane.zeros(precision, shape.size()));
    tensor = Tensor.wrap(shape, parts);
    room = Tensor.builder(shape, parts);
    length = shape.get(shape.rank() - 1);
    rows = length == 0 ? 0 : shape.size() / length;
  }

  /** A view of the values, which changes with them. */
  Tensor tensor() {
    return tensor;
  }

  Tensor.Builder room() {
    return room;
  }

  Plane part(int part) {
    return parts[part];
  }

  int length() {
    return length;
  }

  /** Takes so many instants of a tensor with as many rows. */
  void write(int to, Tensor source, int from, int count) {
    int sourceLength = source.shape().get(source.shape().rank() - 1);
    for (int part = 0; part < parts.length; part++) {
      for (int row = 0; row < rows; row++) {
        source.read(part, row * sourceLength + from, count, parts[part], row * length + to, 1);
      }
    }
  }

  /**
   * Follows the first instants with copies of themselves. Zeros would not do as filling: a
   * logarithm or a quotient is not finite there, and a transform would spread that.
   */
  void repeat(int known) {
    for (int filled = known; filled < length; filled *= 2) {
      write(filled, tensor, 0, Math.min(filled, length - filled));
    }
  }

  void clear() {
    for (Plane part : parts) {
      part.clear(0, part.length());
    }
  }

  /** Sets to zero the values among these instants that are not finite, and counts them. */
  int zeroNonFinite(int from, int count) {
    Plane re = parts[0];
    Plane im = parts[parts.length - 1];
    int found = 0;
    for (int row = 0; row < rows; row++) {
      for (int at = row * length + from, end = at + count; at < end; at++) {
        if (!(Double.isFinite(re.get(at)) && Double.isFinite(im.get(at)))) {
          re.set(at, 0);
          im.set(at, 0);
          found++;
        }
      }
    }
    return found;
  }
}
