package dev.argand.spark;

import dev.argand.spark.column.PackedArray;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import java.io.Serializable;

/** A batch of samples, or a chunk of a recording with its margins, as Spark stores it. */
final class ShardPart implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Its place among its shard's parts; those with equal numbers keep their order. */
  final long number;

  private final PackedArray input;
  private final PackedArray target;
  private final Data.Form form;
  private final int before;
  private final int after;

  ShardPart(
      long number, PackedArray input, PackedArray target, Data.Form form, int before, int after) {
    this.number = number;
    this.input = input;
    this.target = target;
    this.form = form;
    this.before = before;
    this.after = after;
  }

  Examples examples() {
    return new Examples(input.data(form), target.data(form), before, after);
  }
}
