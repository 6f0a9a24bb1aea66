package dev.argand.spark.recording;

import java.io.Serializable;

/** The extent of one recording, as far as its rows have been seen. */
public final class Extent implements Serializable {
  private static final long serialVersionUID = 1L;

  /** As its column has it. */
  public final String name;

  final long origin;

  /** The instants from its first to its last. */
  public final long length;

  /** The instants in all its rows, which is the length unless there is a gap or an overlap. */
  final long instants;

  /** The most instants in one row. */
  public final int longestRow;

  Extent(String name, long origin, long length, long instants, int longestRow) {
    this.name = name;
    this.origin = origin;
    this.length = length;
    this.instants = instants;
    this.longestRow = longestRow;
  }

  Extent plus(Extent other) {
    long first = Math.min(origin, other.origin);
    long end = Math.max(origin + length, other.origin + other.length);
    return new Extent(
        name,
        first,
        end - first,
        instants + other.instants,
        Math.max(longestRow, other.longestRow));
  }
}
