package dev.argand.spark;

import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import java.io.Serializable;

/** A batch of samples, or a stretch of a recording with its margins, as Spark stores it. */
final class Part implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Its place among its shard's parts; those with equal numbers keep their order. */
  final long number;

  private final Packed input;
  private final Packed target;
  private final Data.Form form;
  private final int before;
  private final int after;

  Part(long number, Packed input, Packed target, Data.Form form, int before, int after) {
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
