package dev.argand.theory.probe;

import java.util.List;

/**
 * Bounds on what a model computes, whatever its weights and widths.
 *
 * @param window the offsets from an output's position that it may read
 * @param span by axis, over how many neighbouring positions inputs may interact
 * @param phase how its output follows the input's phase or, on real values, its sign
 * @param isLinear whether it is affine
 * @param isShiftEquivariant whether it treats all positions of a periodic field alike
 */
public record Abilities(
    Window window, List<Integer> span, Phase phase, boolean isLinear, boolean isShiftEquivariant) {

  /** What a turn of the input's phase, or a change of its sign, may do to the output. */
  public enum Phase {
    /** Anything. */
    FREE,
    /** It turns by the same angle. */
    EQUIVARIANT,
    /** Nothing. */
    INVARIANT,
    /** It changes sign with the input. */
    ODD,
    /** It does not change with the sign of the input. */
    EVEN,
    /** No part of it turns the other way, as conj(x) would. */
    HOLOMORPHIC;

    boolean allows(Term term) {
      int turns = term.turns();
      return switch (this) {
        case FREE -> true;
        case EQUIVARIANT -> turns == 1;
        case INVARIANT -> turns == 0;
        case ODD -> turns % 2 != 0;
        case EVEN -> turns % 2 == 0;
        case HOLOMORPHIC -> turns >= 0;
      };
    }
  }
}
