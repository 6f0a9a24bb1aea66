package dev.argand.plugin.layers.named;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Joins the channels of named values. */
public final class Concat extends AbstractPlugin implements Layer {
  public Concat() {
    super("concat", "The channels of named values, one after another", LayerSpecs.JOINED);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    List<String> names = context.get(LayerSpecs.JOINED);
    Operands operands = Operands.of(context, names);
    Map<String, Node> values = operands.aligned();
    return Node.concat(
        0,
        names.stream()
            .map(name -> Objects.requireNonNull(values.get(name)))
            .map(value -> value.broadcastTo(operands.space().prepend(value.shape().get(0))))
            .toList());
  }
}
