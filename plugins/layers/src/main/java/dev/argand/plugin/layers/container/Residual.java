package dev.argand.plugin.layers.container;

import dev.argand.core.ArgandException;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Option;
import java.util.Map;
import java.util.Set;

/** x + scale · f(x). */
public final class Residual extends AbstractPlugin implements Layer {
  private static final Option<Double> SCALE = Option.number("scale").orElse(1.0);

  public Residual() {
    super("residual", "x + scale f(x)", Sequence.LAYERS, SCALE);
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
    Node change = context.apply(context.get(Sequence.LAYERS), x);
    if (!change.shape().equals(x.shape())) {
      throw new ArgandException(
          "the inner layers must keep the shape " + x.shape() + ", but give " + change.shape());
    }
    return change;
  }
}
