package dev.argand.theory.construct;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.TracedLayer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A network being written, layer by layer, from another. */
final class Rewriting {
  private final Network source;
  private final List<LayerSpec> layers = new ArrayList<>();
  private final Map<String, Tensor> weights = new HashMap<>();

  Rewriting(Network source) {
    source.trace().requireChain("a conversion");
    this.source = source;
  }

  /** Appends a layer and gives its key. */
  String add(LayerSpec layer) {
    layers.add(layer);
    return String.valueOf(layers.size() - 1);
  }

  void put(String key, Tensor value) {
    weights.put(key, value);
  }

  void keep(TracedLayer layer) {
    copyWeights(layer, add(layer.spec()));
  }

  /** Gives the layer at {@code key} the weights of a source layer and of all inside it. */
  void copyWeights(TracedLayer layer, String key) {
    layer
        .weights()
        .forEach(weight ->
            put(
                key + weight.key().substring(layer.key().length()),
                Objects.requireNonNull(source.weights().get(weight.key()))));
    layer.inner().stream()
        .flatMap(List::stream)
        .forEach(inner -> copyWeights(inner, key + inner.key().substring(layer.key().length())));
  }

  /**
   * The network, with the source's input, training settings, scales, limiter, classes and notes.
   */
  Network network(Precision precision) {
    weights.replaceAll((_, value) -> value.to(precision));
    Model model = source.model().withGuarantees().withLayers(layers);
    return Network.of(model, source.registry(), weights).withPropertiesOf(source);
  }
}
