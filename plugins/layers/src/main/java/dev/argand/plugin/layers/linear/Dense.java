package dev.argand.plugin.layers.linear;

import static dev.argand.core.spec.LayerSpecs.DenseSpec.UNITS;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.WeightedSpec;
import java.util.Set;

/** W x + b, with no conjugate. */
public final class Dense extends AbstractPlugin implements Layer {

  public Dense() {
    super(
        "dense",
        "W x + b, on input without spatial axes",
        UNITS,
        WeightedSpec.BIAS,
        Initializer.Scheme.OPTION);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.DENSE);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    if (x.shape().rank() != 1) {
      throw new ArgandException(
          "the input "
              + x.shape()
              + " has spatial axes; put 'flatten' or 'pool' before it, or use 'conv' with kernel 1");
    }
    Node weight = context.weight("weight", Shape.of(context.get(UNITS), x.shape().get(0)));
    return Bias.add(context, Node.contract("oi,i->o", weight, x), weight);
  }
}
