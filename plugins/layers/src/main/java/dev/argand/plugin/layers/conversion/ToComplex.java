package dev.argand.plugin.layers.conversion;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import java.util.Map;
import java.util.Set;

/** C real parts, then C imaginary parts, as C complex channels. */
public final class ToComplex extends AbstractPlugin implements Layer {
  public ToComplex() {
    super("to-complex", "C real parts, then C imaginary parts, as C complex channels");
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.JOINS_PARTS);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    return pair(x);
  }

  @Override
  public Node invert(LayerContext context, Node y) {
    return ToReal.split(y);
  }

  static Node pair(Node x) {
    int channels = x.shape().get(0);
    if (x.domain() == Domain.COMPLEX) {
      throw new ArgandException("the input is already complex");
    }
    if (channels % 2 != 0) {
      throw new ArgandException(
          "it pairs real with imaginary parts, so it needs an even number of channels, not "
              + channels);
    }
    return Node.map(
        "x + i * y",
        Map.of("x", x.slice(0, 0, channels / 2), "y", x.slice(0, channels / 2, channels)));
  }
}
