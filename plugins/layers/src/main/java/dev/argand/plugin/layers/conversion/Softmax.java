package dev.argand.plugin.layers.conversion;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import java.util.Map;
import java.util.Set;

/** Real logits as probabilities over the channels, at each position. */
public final class Softmax extends AbstractPlugin implements Layer {
  public Softmax() {
    super("softmax", "Real logits as probabilities over the channels");
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.SOFTMAX);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    if (x.domain() == Domain.COMPLEX) {
      throw new ArgandException("it takes real logits; put 'modulus' or 'real' before it");
    }
    Node weight = Node.map("exp(x - top)", Map.of("x", x, "top", x.detach().max(0)));
    return weight.over(weight.sum(0));
  }
}
