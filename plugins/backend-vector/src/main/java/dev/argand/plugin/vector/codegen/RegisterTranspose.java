package dev.argand.plugin.vector.codegen;

import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.codegen.Emitter.Value;

/** Transposes a square of vectors in registers, by swapping ever larger quarters. */
public final class RegisterTranspose {
  private RegisterTranspose() {}

  /** Replaces the lines, one for each lane, with the columns. */
  public static void transpose(Emitter code, Value[] lines) {
    for (int distance = 1; distance < lines.length; distance *= 2) {
      swap(code, lines, distance);
    }
  }

  private static void swap(Emitter code, Value[] lines, int distance) {
    Value upper = code.lanesWhere(lane -> (lane & distance) != 0);
    for (int line = 0; line < lines.length; line++) {
      if ((line & distance) == 0) {
        Value leaving = code.apply(Operator.SELECT, upper, lines[line], lines[line + distance]);
        Value crossing = code.permute(leaving, lane -> lane ^ distance);
        code.assign(lines[line], code.apply(Operator.SELECT, upper, crossing, lines[line]));
        code.assign(
            lines[line + distance],
            code.apply(Operator.SELECT, upper, lines[line + distance], crossing));
        code.release(leaving);
        code.release(crossing);
      }
    }
    code.release(upper);
  }
}
