package dev.argand.spark;

import java.io.Serializable;

/** The extent of one recording, as far as its rows have been seen. */
final class Recording implements Serializable {
  private static final long serialVersionUID = 1L;

  final String name;
  final long origin;
  final long length;

  /** The instants in all its rows, which is the length unless there is a gap or an overlap. */
  final long instants;

  final int longestRow;

  Recording(String name, long origin, long length, long instants, int longestRow) {
    this.name = name;
    this.origin = origin;
    this.length = length;
    this.instants = instants;
    this.longestRow = longestRow;
  }

  Recording plus(Recording other) {
    long first = Math.min(origin, other.origin);
    long end = Math.max(origin + length, other.origin + other.length);
    return new Recording(
        name,
        first,
        end - first,
        instants + other.instants,
        Math.max(longestRow, other.longestRow));
  }
}
