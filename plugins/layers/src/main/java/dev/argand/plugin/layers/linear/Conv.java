package dev.argand.plugin.layers.linear;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.KernelSpec;
import java.util.Set;

/** Cross-correlation in one to three dimensions. */
public final class Conv extends AbstractPlugin implements Layer {
  public Conv() {
    super("conv", "Cross-correlation in one to three dimensions", Taps.options());
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.CONVOLUTION);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Taps kernel = Taps.of(context, x);
    for (int axis = 0; axis < kernel.size().rank(); axis++) {
      int stride = kernel.geometry().axes().get(axis).stride();
      if (isAmbiguous(kernel.reach(axis), stride, x.shape().get(axis + 1))) {
        Taps.padsUnlikePyTorch(context, axis);
      }
    }
    Node weight = kernel.weight(context, context.get(KernelSpec.CHANNELS), x.shape().get(0));
    return Bias.add(context, x.convolve(weight, kernel.geometry()), weight);
  }

  /**
   * The default padding is PyTorch's usual one, "same" or half the reach, except under a stride:
   * PyTorch cannot halve an odd reach, and leaves windows that do not overlap unpadded.
   */
  private static boolean isAmbiguous(int reach, int stride, int size) {
    boolean readsPadding = reach > 1 || (reach == 1 && size % stride != 0);
    return stride > 1 && readsPadding && (reach % 2 == 1 || reach < stride);
  }
}
