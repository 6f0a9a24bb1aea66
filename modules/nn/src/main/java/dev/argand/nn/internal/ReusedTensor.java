package dev.argand.nn.internal;

import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The memory of one block after another. Blocks that wait in a pipeline outlive the young
 * generation, so allocating each would grow the heap by the size of the whole recording.
 */
public final class ReusedTensor {
  private final Plane[] parts;
  private final Precision precision;

  /** For tensors of this domain and precision. */
  public ReusedTensor(Domain domain, Precision precision) {
    this.precision = precision;
    parts = new Plane[domain.parts()];
    Arrays.fill(parts, Plane.zeros(precision, 0));
  }

  /** The tensor whose every entry {@code writer} sets. It is valid until the next one is made. */
  public Tensor fill(Shape shape, Consumer<Tensor.Builder> writer) {
    if (parts[0].length() != shape.size()) {
      Arrays.setAll(parts, _ -> Plane.zeros(precision, shape.size()));
    }
    Tensor.Builder room = Tensor.builder(shape, parts);
    writer.accept(room);
    return room.build();
  }
}
