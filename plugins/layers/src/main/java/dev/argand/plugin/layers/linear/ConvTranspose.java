package dev.argand.plugin.layers.linear;

import static dev.argand.core.spec.LayerSpecs.ConvTransposeSpec.OUTPUT_PADDING;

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
import dev.argand.core.spec.LayerSpecs.KernelSpec;
import java.util.ArrayList;
import java.util.List;

/** The transpose, with no conjugate, of the {@link Conv} that has the same options and weights. */
public final class ConvTranspose extends AbstractPlugin implements Layer {
  public ConvTranspose() {
    super(
        "conv-transpose",
        "The transpose of conv; a stride upsamples",
        Taps.options(OUTPUT_PADDING));
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Taps kernel = Taps.of(context, x);
    Shape result = x.shape().with(0, context.get(KernelSpec.CHANNELS));
    Symmetry symmetry = Symmetry.EQUIVARIANT;
    List<Reach> reaches = new ArrayList<>();
    List<Convolution.Axis> axes = new ArrayList<>();
    for (int index = 0; index < kernel.size().rank(); index++) {
      Convolution.Axis axis = kernel.geometry().axes().get(index);
      int reach = kernel.reach(index);
      int stride = axis.stride();
      if (reach > 0 || stride > 1) {
        Taps.padsUnlikePyTorch(context, index);
      }
      int inputs = x.shape().get(index + 1);
      int extra = outputPadding(context, axis, index);
      int size = size(context, kernel, index, inputs, extra);
      result = result.with(index + 1, size);
      axes.add(
          new Convolution.Axis(
              stride, axis.dilation(), axis.before(), axis.after() - extra, axis.circular()));
      if (!axis.circular() && (reach > 0 || size != (long) inputs * stride)) {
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
    Convolution geometry = new Convolution(axes, kernel.geometry().groups());
    return Bias.add(context, x.convolveTransposed(weight, geometry, result), weight);
  }

  private static int outputPadding(LayerContext context, Convolution.Axis axis, int index) {
    int extra = context.perAxis(OUTPUT_PADDING).get(index);
    if (extra > 0 && Taps.border(context, index).amount().isEmpty()) {
      throw new ArgandException("'output-padding' needs a number as 'padding', as in PyTorch");
    }
    if (extra >= Math.max(axis.stride(), axis.dilation())) {
      throw new ArgandException("'output-padding' must be less than the stride or the dilation");
    }
    return extra;
  }

  /** Padding by name that makes up the reach multiplies the size; else it is cut from the ends. */
  private static int size(LayerContext context, Taps kernel, int index, int inputs, int extra) {
    Convolution.Axis axis = kernel.geometry().axes().get(index);
    int overhang = kernel.reach(index) - axis.before() - axis.after();
    long size =
        overhang == 0 && Taps.border(context, index).amount().isEmpty()
            ? (long) inputs * axis.stride()
            : (inputs - 1L) * axis.stride() + 1 + overhang + extra;
    if (size < 1 || size > Shape.MAX_SIZE) {
      throw new ArgandException(
          size < 1 ? "the padding leaves no output" : "an axis of size " + size + " is too long");
    }
    return (int) size;
  }

  /** The rows are the inputs here, and under a stride each output meets only some of the taps. */
  private static Node weight(LayerContext context, Taps kernel, Node x, int channels) {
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
