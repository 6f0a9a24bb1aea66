package dev.argand.spark;

import com.google.common.collect.Maps;
import dev.argand.spark.column.PackedArray;
import dev.argand.train.data.Examples;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** A batch of samples, or a chunk of a recording with its margins, as Spark stores it. */
final class ShardPart implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Its place among its shard's parts; those with equal numbers keep their order. */
  final long number;

  /** Whether these are samples for validation. A recording is split by the trainer. */
  final boolean isHeldOut;

  private final HashMap<String, PackedArray> inputs;
  private final HashMap<String, PackedArray> targets;

  /** The components of an excerpt, since Kryo cannot fill in a record; none for anything else. */
  private final long[] excerpt;

  ShardPart(
      long number,
      boolean isHeldOut,
      Map<String, PackedArray> inputs,
      Map<String, PackedArray> targets,
      long... excerpt) {
    this.number = number;
    this.isHeldOut = isHeldOut;
    this.inputs = new HashMap<>(inputs);
    this.targets = new HashMap<>(targets);
    this.excerpt = excerpt.clone();
  }

  Examples examples() {
    return new Examples(
        Maps.transformValues(inputs, PackedArray::data),
        Maps.transformValues(targets, PackedArray::data),
        excerpt.length == 0
            ? Examples.Piece.LAST
            : new Examples.Excerpt((int) excerpt[0], (int) excerpt[1], excerpt[2], excerpt[3]));
  }
}
