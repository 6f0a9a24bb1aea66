package dev.argand.store;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.store.safetensors.Safetensors;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A file's arrays on their way into a network that another model file describes.
 *
 * @param isPartial whether the file may leave some of the network's weights as they are
 */
record WeightImport(Network network, Map<String, Tensor> stored, KeyMap keyMap, boolean isPartial) {
  /** Orders keys as their layers stand in a model, so that 2.weight comes before 10.weight. */
  private static final Comparator<String> BY_LAYER =
      Comparator.comparing(
          WeightImport::layerPath, Comparators.lexicographical(Comparator.<Integer>naturalOrder()));

  private static Iterable<Integer> layerPath(String key) {
    return Splitter.on('.')
        .splitToStream(key)
        .map(Ints::tryParse)
        .takeWhile(Objects::nonNull)
        .toList();
  }

  /**
   * The weights of a saved model. What it remembers of its input comes along if its first weights
   * are the network's first, and what it remembers of its output if its last are the network's
   * last.
   */
  Network fromSavedModel(Map<String, String> metadata) {
    Network prepared = network;
    if (sharesEnd(BY_LAYER)) {
      prepared = Properties.withInputSide(prepared, metadata);
    }
    if (sharesEnd(BY_LAYER.reversed()) && Properties.fitOutput(network, metadata)) {
      Properties.checkClasses(network, metadata);
      prepared = Properties.withOutputSide(prepared, metadata);
    }
    return into(prepared, weights());
  }

  private boolean sharesEnd(Comparator<String> order) {
    Map<String, Tensor> given = withoutSteps(stored);
    Set<String> wanted = withoutSteps(network.weights()).keySet();
    Optional<String> theirs = given.keySet().stream().min(order);
    Optional<String> ours = wanted.stream().min(order);
    boolean isWhole = withoutSteps(keyMap.rename(stored)).keySet().equals(wanted);
    boolean dropsNothing = given.size() == wanted.size();
    return (isWhole && dropsNothing)
        || theirs.isEmpty()
        || ours.isEmpty()
        || keyMap
            .rename(theirs.get())
            .filter(key -> order.compare(key, ours.get()) == 0)
            .isPresent();
  }

  private static Map<String, Tensor> withoutSteps(Map<String, Tensor> weights) {
    return Maps.filterKeys(weights, key -> !FixedPoint.isStep(key));
  }

  /** Weights that another program wrote, and perhaps trained under other defaults. */
  Network fromElsewhere() {
    Map<String, Tensor> weights = weights();
    for (TracedLayer layer : network.trace().steps()) {
      if (!layer.unlikePyTorch().isEmpty() && (!isPartial || hasAny(layer, weights.keySet()))) {
        throw layer.spec().origin().locate(layer.toString(), unstated(layer.unlikePyTorch()));
      }
    }
    return into(network, weights);
  }

  private static boolean hasAny(TracedLayer layer, Collection<String> keys) {
    return keys.stream().anyMatch(key -> key.startsWith(layer.key() + "."));
  }

  private static ArgandException unstated(Map<String, String> pyTorchDefaults) {
    String theirs =
        pyTorchDefaults.entrySet().stream()
            .map(option -> option.getKey() + ": " + option.getValue())
            .collect(joining(", "));
    return new ArgandException(
        ("these weights come from another program, and Argand's default differs from PyTorch's;"
                + " state %s in the model, as the weights were trained (PyTorch has %s)")
            .formatted(String.join(" and ", pyTorchDefaults.keySet()), theirs));
  }

  private Map<String, Tensor> weights() {
    return unpaired(keyMap.rename(stored), network.trace());
  }

  private Network into(Network prepared, Map<String, Tensor> weights) {
    return isPartial ? prepared.withSomeWeights(weights) : prepared.withWeights(weights);
  }

  /** The arrays, with real and imaginary parts joined where the model has a complex weight. */
  static Map<String, Tensor> unpaired(Map<String, Tensor> stored, Trace trace) {
    Map<String, Tensor> weights = new TreeMap<>(stored);
    trace
        .weights()
        .forEach((key, weight) ->
            weights.computeIfPresent(key, (_, value) -> unpaired(value, weight.node())));
    return weights;
  }

  private static Tensor unpaired(Tensor value, Node wanted) {
    if (wanted.domain() == Domain.REAL
        || value.domain() == Domain.COMPLEX
        || !value.shape().equals(Safetensors.pairs(wanted.shape()))) {
      return value;
    }
    return value.precision() == Precision.SINGLE
        ? Tensor.interleaved(wanted.shape(), value.toFloats())
        : Tensor.interleaved(wanted.shape(), value.toDoubles());
  }
}
