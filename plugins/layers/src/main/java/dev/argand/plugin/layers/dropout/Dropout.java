package dev.argand.plugin.layers.dropout;

import static dev.argand.core.spec.LayerSpecs.RATE;

import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import java.util.Map;

/** Zeroes random values in training and scales the rest up. Both parts of a value go together. */
public abstract class Dropout extends AbstractPlugin implements Layer {

  Dropout(String name, String summary) {
    super(name, summary, RATE);
  }

  /** Drops each entry by itself. */
  public static Node entries(LayerContext context, Node x, double rate) {
    return drop(context, x, x.shape(), rate);
  }

  private static Node drop(LayerContext context, Node x, Shape draws, double rate) {
    if (!context.isTraining() || rate == 0) {
      return x;
    }
    return Node.map(
        "where(draw < rate, 0, z * gain)",
        Map.of(
            "z", x,
            "draw", context.noise(draws).withRank(x.shape().rank()),
            "rate", Node.constant(rate),
            "gain", Node.constant(1 / (1 - rate))));
  }

  /** The leading axes along which entries are dropped independently. */
  abstract Shape draws(Shape input);

  @Override
  public final Node apply(LayerContext context, Node x) {
    return drop(context, x, draws(x.shape()), context.get(RATE));
  }

  public static final class ByElement extends Dropout {
    public ByElement() {
      super("dropout", "Zeroes random entries in training");
    }

    @Override
    Shape draws(Shape input) {
      return input;
    }
  }

  public static final class ByChannel extends Dropout {
    public ByChannel() {
      super("channel-dropout", "Zeroes random whole channels in training");
    }

    @Override
    Shape draws(Shape input) {
      return Shape.of(input.get(0));
    }
  }
}
