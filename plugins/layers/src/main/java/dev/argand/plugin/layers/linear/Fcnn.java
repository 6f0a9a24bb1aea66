package dev.argand.plugin.layers.linear;

import static dev.argand.core.spec.LayerSpecs.FcnnSpec.ACTIVATION;
import static dev.argand.core.spec.LayerSpecs.FcnnSpec.ANCHOR;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.spec.LayerSpecs.ConvSpec;
import dev.argand.core.spec.LayerSpecs.KernelSpec;
import java.util.List;
import java.util.Set;

/** The layer of a fully convolutional network: Σ vᵢ σ(wᵢ ∗ x + bᵢ), with one output channel. */
public final class Fcnn extends AbstractPlugin implements Layer.Composite {

  public Fcnn() {
    super(
        "fcnn",
        "A circular conv, an activation, and a weighted sum into one channel",
        KernelSpec.CHANNELS,
        KernelSpec.KERNEL,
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
    ConvSpec bare = new ConvSpec();
    ConvSpec conv = context.options().find(Initializer.Scheme.OPTION).map(bare::init).orElse(bare);
    return List.of(
        conv.channels(context.get(KernelSpec.CHANNELS))
            .with(KernelSpec.KERNEL, context.get(KernelSpec.KERNEL))
            .with(ANCHOR, context.get(ANCHOR))
            .circular(),
        context.get(ACTIVATION),
        conv.channels(1).kernel(1).bias(false));
  }
}
