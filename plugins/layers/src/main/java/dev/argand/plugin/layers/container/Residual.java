package dev.argand.plugin.layers.container;

import static dev.argand.core.spec.LayerSpecs.ResidualSpec.SCALE;

import dev.argand.core.ArgandException;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;
import java.util.Map;
import java.util.Set;

/** x + scale · f(x). */
public final class Residual extends AbstractPlugin implements Layer {

  public Residual() {
    super("residual", "x + scale f(x)", LayerSpecs.LAYERS, SCALE);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.RESIDUAL);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Node change = change(context, x);
    double scale = context.get(SCALE);
    return scale == 1
        ? x.plus(change)
        : Node.map(
            Formula.z().plus(Formula.of(scale).times(new Formula.Variable("f"))),
            Map.of("z", x, "f", change));
  }

  /** The inner layers' output, which must fit to be added to their input. */
  static Node change(LayerContext context, Node x) {
    Node change = context.apply(context.get(LayerSpecs.LAYERS), x);
    if (!change.shape().equals(x.shape())) {
      throw new ArgandException(
          "the inner layers must keep the shape " + x.shape() + ", but give " + change.shape());
    }
    return change;
  }
}
