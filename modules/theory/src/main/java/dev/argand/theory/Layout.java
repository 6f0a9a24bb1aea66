package dev.argand.theory;

import dev.argand.core.Shape;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A model without its spelling: repeats, sequences and {@code fcnn} are written out, and layers
 * that do nothing when predicting are gone.
 */
record Layout(Model model, Registry registry, Trace trace, List<TracedLayer> layers) {
  Layout(Model model, Registry registry, Trace trace) {
    this(model, registry, trace, plain(trace.layers()));
  }

  static List<TracedLayer> plain(List<TracedLayer> layers) {
    return TracedLayer.expanded(layers).stream()
        .filter(layer -> !layer.output().equals(layer.input()))
        .toList();
  }

  static boolean hasBias(TracedLayer layer) {
    return layer.weights().stream().anyMatch(weight -> weight.key().endsWith(".bias"));
  }

  static LayerSpec operator(TracedLayer pool) {
    return (LayerSpec) pool.options().find("operator").orElseThrow();
  }

  /** Whether a residual or flow block can be made to do something: its step is not fixed at 0. */
  static boolean moves(TracedLayer block) {
    return !block.weights().isEmpty()
        || ((Number) block.options().find(block.is(Trait.FLOW) ? "time" : "scale").orElseThrow())
                .doubleValue()
            != 0;
  }

  Shape space() {
    return trace.input().shape().from(1);
  }

  /** Whether only differences between the outputs count. */
  boolean isClassifier() {
    return String.valueOf(model.train().get("loss")).matches("(?i)cross[-_]entropy");
  }

  /** The layers up to the first that leaves no spatial axis. */
  List<TracedLayer> beforePooling() {
    return layers.stream().takeWhile(layer -> layer.output().shape().rank() > 1).toList();
  }

  boolean endsWithPooling() {
    return beforePooling().size() == layers.size() - 1 && pooling().isPresent();
  }

  /** What the pooling over all of space declares, if that is what ends the spatial axes. */
  Optional<Set<Pooling.Property>> pooling() {
    return layers.stream()
        .skip(beforePooling().size())
        .findFirst()
        .filter(layer -> layer.is(Trait.POOLING))
        .map(layer -> registry.pooling(operator(layer)).plugin().properties());
  }
}
