package dev.argand.plugin.layers.container;

import static dev.argand.core.spec.LayerSpecs.TIMES;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Origin;
import dev.argand.core.spec.LayerSpecs;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Copies of a sequence, each with its own weights, or all with those of the first. */
public final class Repeat extends AbstractPlugin implements Layer.Composite {

  public Repeat() {
    super(
        "repeat",
        "Copies of the layers, each with its own weights unless tied",
        TIMES,
        LayerSpecs.LAYERS,
        LayerSpecs.TIED);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.REPEAT);
  }

  @Override
  public List<LayerSpec> expand(LayerContext context, Node x) {
    int copies = context.get(LayerSpecs.TIED) ? 1 : context.get(TIMES);
    return Collections.nCopies(copies, sequence(context.get(LayerSpecs.LAYERS)));
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    return inRounds(context, x, context::apply);
  }

  @Override
  public Node invert(LayerContext context, Node y) {
    return inRounds(context, y, context::invert);
  }

  private Node inRounds(
      LayerContext context, Node start, BiFunction<List<LayerSpec>, Node, Node> pass) {
    List<LayerSpec> copies = expand(context, start);
    return context.iterate(
        start, context.get(TIMES) / copies.size(), value -> pass.apply(copies, value));
  }

  /** A sequence whose layers keep their places in the file, for the messages. */
  private static LayerSpec sequence(List<LayerSpec> layers) {
    Map<Object, Origin> items = new HashMap<>();
    for (LayerSpec layer : layers) {
      Origin origin = layer.origin();
      items.put(items.size(), new Origin(origin.place(), Map.of(layer.name(), origin)));
    }
    String nowhere = Origin.NONE.place();
    return new LayerSpec(
        "sequence",
        Map.of("layers", layers),
        new Origin(nowhere, Map.of("layers", new Origin(nowhere, items))));
  }
}
