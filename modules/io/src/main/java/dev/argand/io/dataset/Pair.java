package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import dev.argand.io.Contents;

/**
 * A model's leading input with one target, still on disk, with the samples or instants along the
 * first axis.
 */
record Pair(Contents input, Contents target) {
  /** Samples [n, channels, *space], each with a row of the target. */
  static Pair ofSamples(Contents input, Contents target) {
    if (count(input) != count(target)) {
      throw unequal(count(input), count(target));
    }
    return new Pair(input, target);
  }

  static ArgandException unequal(long inputs, long targets) {
    return new ArgandException(
        "the input has %d samples, but the target has %d".formatted(inputs, targets));
  }

  static int count(Contents data) {
    return data.values().shape().rank() == 0 ? 1 : data.values().shape().get(0);
  }

  static Contents rows(Contents data, long from, long to) {
    return data.with(data.values().slice(0, (int) from, (int) to));
  }
}
