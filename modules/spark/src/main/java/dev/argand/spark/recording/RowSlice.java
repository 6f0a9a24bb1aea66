package dev.argand.spark.recording;

import dev.argand.spark.column.PackedArray;
import java.io.Serializable;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Consecutive instants of a recording, on their way to a chunk that needs them. */
public final class RowSlice implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Counted from the recording's first instant. */
  public final long start;

  /** [channels, instants]. */
  final PackedArray input;

  /** In training, the target for the outputs at these instants: [channels, outputs]. */
  final @Nullable PackedArray target;

  /** In scoring, the row that these instants are, if its outputs are this chunk's to give. */
  public final @Nullable Row row;

  RowSlice(long start, PackedArray input, @Nullable PackedArray target, @Nullable Row row) {
    this.start = start;
    this.input = input;
    this.target = target;
    this.row = row;
  }

  /** The instant after its last. */
  public long end() {
    return start + input.length();
  }
}
