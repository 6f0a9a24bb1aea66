package dev.argand.plugin.layers.linear;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Option.PerAxis;
import java.util.List;
import java.util.Set;

/** The layer of a fully convolutional network: Σ vᵢ σ(wᵢ ∗ x + bᵢ), with one output channel. */
public final class Fcnn extends AbstractPlugin implements Layer.Composite {
  private static final Option<LayerSpec> ACTIVATION =
      Option.activation("activation").orElse(LayerSpec.of("relu"));
  private static final Option<PerAxis<Anchor>> ANCHOR =
      Option.choice("anchor", Anchor.class).orElse(Anchor.FIRST).perAxis();

  public Fcnn() {
    super(
        "fcnn",
        "A circular conv, an activation, and a weighted sum into one channel",
        Kernel.CHANNELS,
        Kernel.SIZE,
        ACTIVATION,
        ANCHOR,
        Initializer.Scheme.OPTION);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.CONVOLUTION_BLOCK);
  }

  @Override
  public List<LayerSpec> expand(LayerContext context, Node x) {
    LayerSpec bare = LayerSpec.of("conv");
    LayerSpec conv =
        context
            .options()
            .find(Initializer.Scheme.OPTION)
            .map(init -> bare.with("init", init))
            .orElse(bare);
    return List.of(
        conv.with("channels", context.get(Kernel.CHANNELS))
            .with("kernel", context.get(Kernel.SIZE))
            .with("anchor", context.get(ANCHOR))
            .with("padding", Kernel.Padding.CIRCULAR),
        context.get(ACTIVATION),
        conv.with("channels", 1).with("kernel", 1).with("bias", false));
  }
}
