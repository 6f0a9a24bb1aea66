package dev.argand.plugin.layers.linear;

/** Which tap of a window lies on the output's own position. */
public enum Anchor {
  CENTER,
  FIRST,
  LAST;

  /** The padding before the first entry, for a window that reaches this far past its first tap. */
  public int before(int reach) {
    return switch (this) {
      case CENTER -> reach / 2;
      case FIRST -> 0;
      case LAST -> reach;
    };
  }
}
