package dev.argand.nn.stream;

import dev.argand.core.graph.Node;

/** The entries of a value from {@code from} up to {@code to} along one axis. */
record Span(int axis, int from, int to) {
  /** Every entry, of a value of any shape. */
  static final Span ALL = new Span(-1, 0, 0);

  /** Positions in time, which is the last axis of every layer's output. */
  static Span inTime(Node value, int from, int to) {
    return new Span(value.shape().rank() - 1, from, to);
  }

  boolean isAll() {
    return axis < 0;
  }

  int length() {
    return to - from;
  }

  Span along(int other) {
    return new Span(other, from, to);
  }

  /** The smallest span that holds both. */
  Span hull(Span other) {
    return axis == other.axis
        ? new Span(axis, Math.min(from, other.from), Math.max(to, other.to))
        : ALL;
  }

  /** These entries of a whole value. */
  Node of(Node value) {
    return isAll() ? value : value.slice(axis, from, to);
  }

  /** These entries, from a node that holds just the entries {@code held} of their value. */
  Node of(Node part, Span held) {
    return held.isAll() ? of(part) : part.slice(axis, from - held.from, to - held.from);
  }
}
