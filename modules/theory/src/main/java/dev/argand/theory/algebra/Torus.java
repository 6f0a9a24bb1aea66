package dev.argand.theory.algebra;

import dev.argand.core.Shape;
import java.util.List;

/** Positions in a periodic field. */
public final class Torus {
  private Torus() {}

  /** For each position and each tap of a kernel, the position that the tap reads; all row-major. */
  public static int[][] neighbours(Shape space, Shape kernel, List<Integer> before) {
    int[][] read = new int[space.size()][kernel.size()];
    for (int axis = 0; axis < space.rank(); axis++) {
      int stride = space.from(axis + 1).size();
      int tapStride = kernel.from(axis + 1).size();
      for (int position = 0; position < read.length; position++) {
        for (int tap = 0; tap < read[position].length; tap++) {
          int along = position / stride + tap / tapStride % kernel.get(axis) - before.get(axis);
          read[position][tap] += stride * Math.floorMod(along, space.get(axis));
        }
      }
    }
    return read;
  }
}
