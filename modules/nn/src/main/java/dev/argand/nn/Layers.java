package dev.argand.nn;

import dev.argand.core.plugin.LayerSpec;
import java.util.List;

/**
 * Short ways to write the everyday layers. Further options are added by name: {@code conv(16,
 * 7).with("stride", 2)}.
 */
public final class Layers {
  private Layers() {}

  /** Any layer by its name. */
  public static LayerSpec layer(String name) {
    return LayerSpec.of(name);
  }

  /** An activation by its name or its formula. */
  public static LayerSpec activation(String nameOrFormula) {
    return LayerSpec.activation(nameOrFormula);
  }

  /** W x + b. */
  public static LayerSpec dense(int units) {
    return layer("dense").with("units", units);
  }

  /** A cross-correlation with the same kernel size along each axis. */
  public static LayerSpec conv(int channels, int kernel) {
    return layer("conv").with("channels", channels).with("kernel", kernel);
  }

  /** A circular convolution, an activation (a name or a formula) and a sum to one channel. */
  public static LayerSpec fcnn(int channels, int kernel, String activation) {
    return layer("fcnn")
        .with("channels", channels)
        .with("kernel", kernel)
        .with("activation", activation);
  }

  /** Pooling over all of space, unless a {@code window} is added. */
  public static LayerSpec pool(String operator) {
    return layer("pool").with("operator", operator);
  }

  /** The layers in order. */
  public static LayerSpec sequence(LayerSpec... layers) {
    return layer("sequence").withLayers(layers);
  }

  /** That many copies of the layers, each with its own weights. */
  public static LayerSpec repeat(int times, LayerSpec... layers) {
    return layer("repeat").with("times", times).withLayers(layers);
  }

  /** x + f(x). */
  public static LayerSpec residual(LayerSpec... layers) {
    return layer("residual").withLayers(layers);
  }

  /** The solution of x′ = f(x) at time 1. */
  public static LayerSpec flow(LayerSpec... layers) {
    return layer("flow").withLayers(layers);
  }

  /** Branches on the same input, joined by {@code sum}, {@code product} or {@code concat}. */
  public static LayerSpec parallel(String join, List<List<LayerSpec>> branches) {
    return layer("parallel").with("join", join).with("branches", branches);
  }
}
