package dev.argand.plugin.layers.fourier;

import static dev.argand.core.spec.LayerSpecs.FftSpec.ALONG;
import static dev.argand.core.spec.LayerSpecs.FftSpec.CENTERED;
import static dev.argand.core.spec.LayerSpecs.FftSpec.ORTHONORMAL;

import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.plugin.layers.sampling.SpatialAxes;
import java.util.ArrayList;
import java.util.List;

/** The discrete Fourier transform of each channel over space, at any size. */
public abstract class Fft extends AbstractPlugin implements Layer {

  private final int sign;

  Fft(String name, String summary, int sign) {
    super(name, summary, CENTERED, ORTHONORMAL, ALONG);
    this.sign = sign;
  }

  @Override
  public final Node apply(LayerContext context, Node x) {
    return transform(context, x, sign);
  }

  @Override
  public final Node invert(LayerContext context, Node y) {
    return transform(context, y, -sign);
  }

  private static Node transform(LayerContext context, Node x, int sign) {
    Node y = x;
    List<Reach> reaches = new ArrayList<>();
    for (int axis : SpatialAxes.spatial(x)) {
      boolean chosen = context.perAxis(ALONG).get(axis - 1);
      if (chosen) {
        int length = x.shape().get(axis);
        int origin = context.get(CENTERED) ? length / 2 : 0;
        double power = context.get(ORTHONORMAL) ? -0.5 : Math.min(0, -sign);
        y = y.fft(new Primitive.Fourier(axis, sign, origin, origin, Math.pow(length, power)));
      }
      reaches.add(chosen ? Reach.ALL : Reach.POINT);
    }
    context.declare(Symmetry.NONE);
    context.declare(reaches);
    return y.toComplex();
  }

  public static final class Forward extends Fft {
    public Forward() {
      super("fft", "The discrete Fourier transform over space", -1);
    }
  }

  public static final class Inverse extends Fft {
    public Inverse() {
      super("ifft", "The inverse discrete Fourier transform over space", 1);
    }
  }
}
