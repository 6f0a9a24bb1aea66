package dev.argand.plugin.layers.conversion;

import static dev.argand.core.spec.LayerSpecs.QuantizeSpec.BITS;
import static dev.argand.core.spec.LayerSpecs.QuantizeSpec.FRACTION_BITS;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;

/** Rounds to a fixed-point format, as a converter or a register does. */
public final class Quantize extends AbstractPlugin implements Layer {
  public Quantize() {
    super("quantize", "Rounds and saturates to fixed point", BITS, FRACTION_BITS);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    int bits = context.get(BITS);
    return context
        .options()
        .find(FRACTION_BITS)
        .map(fraction -> context.quantize("value", x, bits, fraction))
        .orElseGet(() -> context.quantize("value", x, bits));
  }
}
