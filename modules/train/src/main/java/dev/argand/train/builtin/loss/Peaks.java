package dev.argand.train.builtin.loss;

import dev.argand.core.graph.Node;
import java.util.stream.IntStream;

/** Brings values near 1, so that their squares neither overflow nor vanish. */
public final class Peaks {
  private Peaks() {}

  /** The largest real or imaginary part over some axes, or 1 if all are 0. It has no gradient. */
  public static Node of(Node values, int... axes) {
    return values.detach().map("max(abs(re(z)), abs(im(z)))").max(axes).map("where(z > 0, z, 1)");
  }

  /** The peak of a whole value. */
  static Node ofAll(Node values) {
    return of(values, IntStream.range(0, values.shape().rank()).toArray());
  }

  /** The axes of a signal: the spatial ones, or the channels if there are none. */
  public static int[] signalAxes(Node value) {
    return IntStream.range(Math.min(1, value.shape().rank() - 1), value.shape().rank()).toArray();
  }
}
