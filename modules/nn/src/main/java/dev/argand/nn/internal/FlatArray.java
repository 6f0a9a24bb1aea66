package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.lang.reflect.Array;

/**
 * A tensor that is filled from, or emptied into, a caller's {@code float[]} or {@code double[]} in
 * which complex values are I, Q, I, Q, … Doing so allocates nothing.
 */
public final class FlatArray {
  private final Plane flat;
  private final Plane[] parts;
  private final Tensor tensor;
  private final Tensor.Builder room;

  /** For arrays of the type of {@code array}. */
  public FlatArray(Shape shape, Domain domain, Object array) {
    Precision precision = array instanceof float[] ? Precision.SINGLE : Precision.DOUBLE;
    flat = Plane.zeros(precision, shape.prepend(domain.parts()).size());
    parts =
        domain == Domain.REAL
            ? new Plane[] {flat}
            : new Plane[] {
              Plane.zeros(precision, shape.size()), Plane.zeros(precision, shape.size())
            };
    tensor = Tensor.wrap(shape, parts);
    room = Tensor.builder(shape, parts);
  }

  /** For the samples of this shape that an array holds, one after the other. */
  public static FlatArray ofSamples(Shape sample, Domain domain, Object array) {
    int each = sample.prepend(domain.parts()).size();
    int length = Array.getLength(array);
    if (length % each != 0) {
      throw new ArgandException(
          "a sample is %s %s, which takes %d numbers, but the input has %d"
              .formatted(domain, sample, each, length));
    }
    return new FlatArray(sample.prepend(length / each), domain, array);
  }

  /** Whether the array has its type and length. */
  public boolean fits(Object array) {
    return array.getClass() == flat.array().getClass() && Array.getLength(array) == flat.length();
  }

  /** The tensor, holding the values of an array that fits. */
  public Tensor read(Object array) {
    System.arraycopy(array, 0, flat.array(), 0, flat.length());
    for (int part = 0; parts.length == 2 && part < 2; part++) {
      flat.copy(part, 2, parts[part], 0, 1, tensor.size());
    }
    return tensor;
  }

  /** The room whose values {@link #write} gives. */
  public Tensor.Builder room() {
    return room;
  }

  /** Copies the values to an array, which is refused unless it fits. */
  public void write(Object array) {
    if (!fits(array)) {
      throw new ArgandException(
          "the outputs are %s %s, which takes %d numbers, but the array for them has %d"
              .formatted(tensor.domain(), tensor.shape(), flat.length(), Array.getLength(array)));
    }
    for (int part = 0; parts.length == 2 && part < 2; part++) {
      parts[part].copy(0, 1, flat, part, 2, tensor.size());
    }
    System.arraycopy(flat.array(), 0, array, 0, flat.length());
  }
}
