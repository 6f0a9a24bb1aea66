package dev.argand.spark;

import dev.argand.spark.column.PackedArray;
import dev.argand.train.data.Examples;
import java.io.Serializable;

/** A batch of samples, or a chunk of a recording with its margins, as Spark stores it. */
final class ShardPart implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Its place among its shard's parts; those with equal numbers keep their order. */
  final long number;

  /** Whether these are samples for validation. A recording is split by the trainer. */
  final boolean isHeldOut;

  private final PackedArray input;
  private final PackedArray target;

  /** The components of an excerpt, since Kryo cannot fill in a record; none for anything else. */
  private final long[] excerpt;

  ShardPart(
      long number, boolean isHeldOut, PackedArray input, PackedArray target, long... excerpt) {
    this.number = number;
    this.isHeldOut = isHeldOut;
    this.input = input;
    this.target = target;
    this.excerpt = excerpt.clone();
  }

  Examples examples() {
    return new Examples(
        input.data(),
        target.data(),
        excerpt.length == 0
            ? Examples.Piece.LAST
            : new Examples.Excerpt((int) excerpt[0], (int) excerpt[1], excerpt[2], excerpt[3]));
  }
}
