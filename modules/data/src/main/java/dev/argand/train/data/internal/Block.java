package dev.argand.train.data.internal;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.List;

/**
 * Examples with all their axes: [samples, channels, *space], or [1, channels, instants] for a
 * recording or a piece of one.
 */
public record Block(Tensor input, Tensor target, boolean recording) {
  /** This block with another target, such as its labels as class indices. */
  public Block withTarget(Tensor other) {
    return new Block(input, other, recording);
  }

  /** The shapes of one sample and of its target. */
  public List<Shape> sampleShapes() {
    return List.of(input.shape().from(1), target.shape().from(1));
  }

  /** The axis that runs through the samples or instants. */
  int axis() {
    return recording ? 2 : 0;
  }
}
