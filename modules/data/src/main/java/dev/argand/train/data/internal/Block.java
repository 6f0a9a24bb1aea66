package dev.argand.train.data.internal;

import dev.argand.core.Tensor;

/**
 * Examples with all their axes: [samples, channels, *space], or [1, channels, instants] for a
 * recording or a piece of one.
 */
public record Block(Tensor input, Tensor target, boolean recording) {
  /** This block with another target, such as its labels as class indices. */
  public Block withTarget(Tensor other) {
    return new Block(input, other, recording);
  }

  /** The axis that runs through the samples or instants. */
  int axis() {
    return recording ? 2 : 0;
  }
}
