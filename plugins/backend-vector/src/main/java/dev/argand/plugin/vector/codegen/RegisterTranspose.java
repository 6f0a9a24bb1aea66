package dev.argand.plugin.vector.codegen;

import dev.argand.compiler.loop.Operator;
import dev.argand.core.Plane;
import dev.argand.plugin.vector.codegen.Emitter.Array;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Value;

/** Transposes a square of vectors in registers, by swapping ever larger quarters. */
public final class RegisterTranspose {
  private RegisterTranspose() {}

  /**
   * For each distance of a swap, two vectors: one that is positive in the lanes with that bit set,
   * and each lane's partner as {@link Emitter#permute} takes it.
   */
  public static Plane patterns(Species species) {
    int lanes = species.lanes();
    Plane patterns = Plane.zeros(species.precision(), 2 * lanes * lanes);
    for (int distance = 1; distance < lanes; distance *= 2) {
      for (int lane = 0; lane < lanes; lane++) {
        int partner = lane ^ distance;
        patterns.set(2 * distance * lanes + lane, lane & distance);
        patterns.set((2 * distance + 1) * lanes + lane, index(species, partner));
      }
    }
    return patterns;
  }

  /** The number whose bits name a lane to {@link Emitter#permute}. */
  public static double index(Species species, int lane) {
    return species.isSingle()
        ? Float.intBitsToFloat(lane)
        : Double.longBitsToDouble((2L * lane + 1) << Integer.SIZE | 2L * lane);
  }

  /** Replaces the lines, one for each lane, with the columns. */
  public static void transpose(Emitter code, Array patterns, Value[] lines) {
    int lanes = lines.length;
    for (int distance = 1; distance < lanes; distance *= 2) {
      Value upper =
          code.apply(
              Operator.LESS, code.constant(0), code.load(patterns, Int.of(2 * distance * lanes)));
      Value partner = code.load(patterns, Int.of((2 * distance + 1) * lanes));
      for (int line = 0; line < lanes; line++) {
        if ((line & distance) == 0) {
          Value crossing =
              code.permute(
                  code.apply(Operator.SELECT, upper, lines[line], lines[line + distance]), partner);
          code.assign(lines[line], code.apply(Operator.SELECT, upper, crossing, lines[line]));
          code.assign(
              lines[line + distance],
              code.apply(Operator.SELECT, upper, lines[line + distance], crossing));
          code.release(crossing);
        }
      }
    }
  }
}
