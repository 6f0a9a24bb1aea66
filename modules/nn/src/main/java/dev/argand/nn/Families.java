package dev.argand.nn;

import static dev.argand.nn.Layers.flow;
import static dev.argand.nn.Layers.pool;
import static dev.argand.nn.Layers.repeat;
import static dev.argand.nn.Layers.residual;

import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Pooling;

/**
 * The six fully convolutional families, on a periodic input of one channel. Each repeats a {@code
 * layer}, usually {@link Layers#fcnn}, {@code depth} times: {@code eqResCnn(real(1, 16), 8, fcnn(8,
 * 3, "tanh"))}.
 */
public final class Families {
  private Families() {}

  /** eqCNN: plain layers. Shift-equivariant. */
  public static Model eqCnn(InputSpec input, int depth, LayerSpec layer) {
    return Model.of(input.wrapping(), repeat(depth, layer));
  }

  /** eqresCNN: residual layers. Shift-equivariant. */
  public static Model eqResCnn(InputSpec input, int depth, LayerSpec layer) {
    return eqCnn(input, depth, residual(layer));
  }

  /** eqCODE: flows. Shift-equivariant and invertible. */
  public static Model eqCode(InputSpec input, int depth, LayerSpec layer) {
    return eqCnn(input, depth, flow(layer));
  }

  /** CNN: plain layers, then pooling. Shift-invariant. */
  public static Model cnn(InputSpec input, int depth, LayerSpec layer, String pooling) {
    return eqCnn(input, depth, layer).then(pool(pooling));
  }

  /** The same, with the pooling from a factory such as {@link Layers#mean}. */
  public static Model cnn(InputSpec input, int depth, LayerSpec layer, Pooling.Spec pooling) {
    return eqCnn(input, depth, layer).then(pool(pooling));
  }

  /** resCNN: residual layers, then pooling. Shift-invariant. */
  public static Model resCnn(InputSpec input, int depth, LayerSpec layer, String pooling) {
    return eqResCnn(input, depth, layer).then(pool(pooling));
  }

  /** The same, with the pooling from a factory such as {@link Layers#mean}. */
  public static Model resCnn(InputSpec input, int depth, LayerSpec layer, Pooling.Spec pooling) {
    return eqResCnn(input, depth, layer).then(pool(pooling));
  }

  /** CODE: flows, then pooling. Shift-invariant. */
  public static Model code(InputSpec input, int depth, LayerSpec layer, String pooling) {
    return eqCode(input, depth, layer).then(pool(pooling));
  }

  /** The same, with the pooling from a factory such as {@link Layers#mean}. */
  public static Model code(InputSpec input, int depth, LayerSpec layer, Pooling.Spec pooling) {
    return eqCode(input, depth, layer).then(pool(pooling));
  }
}
