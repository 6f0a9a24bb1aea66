package dev.argand.plugin.layers.named;

import dev.argand.core.ArgandException;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;

/** A formula over named values and z. */
public final class Compute extends AbstractPlugin implements Layer {
  public Compute() {
    super("compute", "A formula over named values and z, the value before", LayerSpecs.COMPUTED);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Formula formula = context.get(LayerSpecs.COMPUTED);
    if (formula.variables().isEmpty() || formula.isCondition()) {
      throw new ArgandException(
          "the formula must give a number from at least one value, such as z");
    }
    Operands operands = Operands.of(context, formula.variables());
    operands.requireEqualChannels();
    return Node.map(Activation.Resolved.withFlatRoots(formula), operands.aligned());
  }
}
