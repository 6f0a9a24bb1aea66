package dev.argand.spark;

import java.io.Serializable;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Consecutive instants of a recording, on their way to a stretch that needs them. */
final class Piece implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Counted from the recording's first instant. */
  final long start;

  /** The input and, in training, the target: each [channels, instants]. */
  final Packed[] signals;

  /** In scoring, the row that these instants are, if its outputs are this stretch's to give. */
  final @Nullable Row row;

  Piece(long start, Packed[] signals, @Nullable Row row) {
    this.start = start;
    this.signals = signals;
    this.row = row;
  }

  long end() {
    return start + signals[0].length();
  }
}
