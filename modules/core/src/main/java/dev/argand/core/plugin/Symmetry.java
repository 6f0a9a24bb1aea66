package dev.argand.core.plugin;

/** How an output follows a circular shift of the input along its spatial axes. */
public enum Symmetry {
  /** The output shifts by the same amount. */
  EQUIVARIANT,
  /** The output shifts by some amount, as after adaptive downsampling. */
  UP_TO_SHIFT,
  /** The output does not change. */
  INVARIANT,
  /** Nothing is promised. */
  NONE;

  /** The symmetry of this step followed by another. */
  public Symmetry then(Symmetry next) {
    return switch (this) {
      case INVARIANT, NONE -> this;
      case EQUIVARIANT -> next;
      case UP_TO_SHIFT -> next == EQUIVARIANT ? this : next;
    };
  }

  /** The symmetry of two values combined position by position. */
  public Symmetry join(Symmetry other) {
    return this == other && this != UP_TO_SHIFT ? this : NONE;
  }

  /** Its name in a verdict: shift-equivariant, shift-invariant or none. */
  public String label() {
    return switch (this) {
      case EQUIVARIANT -> "shift-equivariant";
      case INVARIANT -> "shift-invariant";
      case UP_TO_SHIFT, NONE -> "none";
    };
  }
}
