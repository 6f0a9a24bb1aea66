package dev.argand.plugin.layers.linear;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import java.util.ArrayList;
import java.util.List;

/** The transpose, with no conjugate, of the {@link Conv} that has the same options and weights. */
public final class ConvTranspose extends AbstractPlugin implements Layer {
  public ConvTranspose() {
    super("conv-transpose", "The transpose of conv; a stride upsamples", Kernel.options());
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Kernel kernel = Kernel.of(context, x);
    Shape result = x.shape().with(0, context.get(Kernel.CHANNELS));
    Symmetry symmetry = Symmetry.EQUIVARIANT;
    List<Reach> reaches = new ArrayList<>();
    for (int index = 0; index < kernel.size().rank(); index++) {
      Convolution.Axis axis = kernel.geometry().axes().get(index);
      int reach = kernel.reach(index);
      int stride = axis.stride();
      if (reach > 0 || stride > 1) {
        Kernel.padsUnlikePyTorch(context, index);
      }
      long spread = (long) x.shape().get(index + 1) * stride;
      long size = axis.before() + axis.after() == reach ? spread : spread - stride + 1 + reach;
      if (size > Shape.MAX_SIZE) {
        throw new ArgandException("an axis of size " + size + " is too long");
      }
      result = result.with(index + 1, (int) size);
      if (!axis.circular() && reach > 0) {
        symmetry = Symmetry.NONE;
      } else if (stride > 1) {
        symmetry = symmetry.then(Symmetry.UP_TO_SHIFT);
      }
      reaches.add(
          new Reach(
              Math.ceilDiv(reach - axis.before(), stride),
              Math.ceilDiv(axis.before(), stride),
              1,
              stride,
              axis.circular() && reach > 0));
    }
    context.declare(symmetry);
    context.declare(reaches);
    Node weight = weight(context, kernel, x, result.get(0));
    return Bias.add(context, x.convolveTransposed(weight, kernel.geometry(), result), weight);
  }

  /** The rows are the inputs here, and under a stride each output meets only some of the taps. */
  private static Node weight(LayerContext context, Kernel kernel, Node x, int channels) {
    int inputs = x.shape().get(0);
    Initializer.Scheme scheme = context.initScheme();
    if (scheme != Initializer.Scheme.HE && scheme != Initializer.Scheme.LECUN) {
      return kernel.weight(context, inputs, channels);
    }
    int groups = kernel.geometry().groups();
    double fanIn = (double) inputs / groups * kernel.size().size();
    for (Convolution.Axis axis : kernel.geometry().axes()) {
      fanIn /= axis.stride();
    }
    return context.parameter(
        "weight",
        kernel.size().prepend(inputs, channels / groups),
        x.domain(),
        Initializer.normal((scheme == Initializer.Scheme.HE ? 2 : 1) / fanIn));
  }
}
