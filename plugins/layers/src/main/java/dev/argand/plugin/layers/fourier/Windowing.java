package dev.argand.plugin.layers.fourier;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.FrameSpec;
import dev.argand.core.spec.LayerSpecs.Window;
import java.util.stream.IntStream;

/**
 * The frames of a short-time Fourier transform.
 *
 * @param size the length of each
 * @param hop the distance from one to the next
 * @param margin how far the first starts before the signal
 */
record Windowing(int size, int hop, int margin, Window window) {
  static Windowing of(LayerContext context) {
    int size = context.get(FrameSpec.SIZE);
    int hop = context.options().find(FrameSpec.HOP).orElse(Math.max(1, size / 4));
    return new Windowing(
        size, hop, context.get(FrameSpec.CENTER) ? size / 2 : 0, context.get(FrameSpec.WINDOW));
  }

  /** The frequencies that are kept for a signal of this type. */
  int bins(Domain signal) {
    return signal == Domain.REAL ? size / 2 + 1 : size;
  }

  double[] weights() {
    return IntStream.range(0, size).mapToDouble(at -> window.at((double) at / size)).toArray();
  }

  /** The window as [size, 1]. */
  Node column() {
    return Node.constant(Tensor.real(Shape.of(size, 1), weights()));
  }
}
