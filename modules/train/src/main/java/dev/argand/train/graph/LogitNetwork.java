package dev.argand.train.graph;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Loss;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import java.util.ArrayList;
import java.util.List;

/**
 * A classifier up to its logits. A loss for labels applies its own softmax or sigmoid, and a second
 * one would flatten the gradient and leave a floor under the loss.
 */
final class LogitNetwork {
  private LogitNetwork() {}

  static Network of(Network network, Loss loss) {
    Trace trace = network.trace();
    if (trace.output().domain() == Domain.COMPLEX) {
      throw new ArgandException(
          loss.name()
              + " takes real logits, but the output is complex; add a modulus or real layer");
    }
    return trace.lastSquashing().map(layer -> without(layer, network, loss)).orElse(network);
  }

  private static Network without(TracedLayer last, Network network, Loss loss) {
    int index =
        network.trace().layers().stream().map(TracedLayer::key).toList().indexOf(last.key());
    if (index < 0) {
      throw new ArgandException(
          "%s takes logits, so move %s out of its container to the end of the model, or leave it out"
              .formatted(loss.name(), last));
    }
    if (last.is(Layer.Trait.SOFTMAX) && loss.target() == Loss.Target.BINARY) {
      throw new ArgandException(
          "%s takes each output as a decision of its own, but %s ties them together; use cross-entropy, or end with sigmoid"
              .formatted(loss.name(), last));
    }
    // Only reshapes follow, which have no weights, so no key moves.
    List<LayerSpec> layers = new ArrayList<>(network.model().layers());
    layers.remove(index);
    return Network.of(network.model().withLayers(layers), network.registry(), network.weights())
        .withPropertiesOf(network);
  }
}
