package dev.argand.plugin.layers.conversion;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import java.util.List;
import java.util.Set;

/** C complex channels as C real parts, then C imaginary parts. */
public final class ToReal extends AbstractPlugin implements Layer {
  public ToReal() {
    super("to-real", "C complex channels as C real parts, then C imaginary parts");
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.SPLITS_PARTS);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    return split(x);
  }

  @Override
  public Node invert(LayerContext context, Node y) {
    return ToComplex.pair(y);
  }

  static Node split(Node x) {
    if (x.domain() == Domain.REAL) {
      throw new ArgandException("the input is already real");
    }
    return Node.concat(0, List.of(x.map("re(z)"), x.map("im(z)")));
  }
}
