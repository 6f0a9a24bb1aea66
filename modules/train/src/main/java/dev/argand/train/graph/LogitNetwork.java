package dev.argand.train.graph;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Loss;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * A classifier up to its logits. A loss for labels applies its own softmax or sigmoid, and a second
 * one would flatten the gradient and leave a floor under the loss.
 */
final class LogitNetwork {
  private LogitNetwork() {}

  static Network of(Network network, String name, Loss loss) {
    Trace trace = network.trace();
    Node output = Objects.requireNonNull(trace.outputs().get(name));
    if (output.domain() == Domain.COMPLEX) {
      throw new ArgandException(
          loss.name()
              + " takes real logits, but the output is complex; add a modulus or real layer");
    }
    return trace
        .lastSquashing(output)
        .map(layer -> without(layer, network, name, loss))
        .orElse(network);
  }

  private static Network without(TracedLayer last, Network network, String name, Loss loss) {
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
    Collection<Node> others =
        Maps.filterKeys(network.trace().outputs(), other -> !other.equals(name)).values();
    boolean isReused =
        network.trace().steps().stream().filter(step -> step.key().equals(last.key())).count() > 1;
    if (isReused || Node.closure(others).contains(last.output())) {
      throw new ArgandException(
          "%s takes logits, but other layers need %s; name its input, and give that output the loss"
              .formatted(loss.name(), last));
    }
    // The identity keeps its place and its names, so no key moves.
    LayerSpec identity = LayerSpec.activation("z");
    identity = last.spec().label().map(identity::as).orElse(identity);
    identity = last.spec().source().map(identity::from).orElse(identity);
    List<LayerSpec> layers = new ArrayList<>(network.model().layers());
    layers.set(index, identity);
    return Network.of(
            network.model().withGuarantees().withLayers(layers),
            network.registry(),
            network.weights())
        .withPropertiesOf(network);
  }
}
