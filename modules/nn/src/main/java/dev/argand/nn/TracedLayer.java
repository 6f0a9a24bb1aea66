package dev.argand.nn;

import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Trace.Weight;
import dev.argand.nn.tracing.Ranges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One application of a layer in a {@link Trace}.
 *
 * @param key the path of list positions to it, such as {@code 3.1}
 * @param spec the layer as written
 * @param plugin its plugin
 * @param options its checked options
 * @param activation its function, if it is an activation
 * @param input what it took
 * @param reads the named values that it reads, by {@code from} or otherwise, and the value of an
 *     item that it reuses
 * @param output what it gave
 * @param weights its own weights and state, without those of inner layers
 * @param inner its lists of inner layers, each as first applied: one for most containers, one for
 *     each branch of a {@code parallel}
 * @param symmetry how its output follows shifts of its own input
 * @param reach by spatial axis, what an output reads of its own input
 * @param field by spatial axis, what an output reads of the model's input
 * @param unlikePyTorch the options that the model leaves out although PyTorch's default would give
 *     other results, each with that default
 * @param workingBytes the memory that it needs for one sample beside its output, where that is much
 */
public record TracedLayer(
    String key,
    LayerSpec spec,
    Plugin plugin,
    Options options,
    Optional<Activation.Resolved> activation,
    Node input,
    Map<String, Node> reads,
    Node output,
    List<Weight> weights,
    List<List<TracedLayer>> inner,
    Symmetry symmetry,
    List<Reach> reach,
    List<Reach> field,
    Map<String, String> unlikePyTorch,
    double workingBytes) {

  /** Whether its plugin declares the trait. A sigmoid is also known by its formula. */
  public boolean is(Layer.Trait trait) {
    return new Configured<>(plugin, options).is(trait)
        || (trait == Layer.Trait.SIGMOID
            && activation.filter(function -> isLogistic(function.formula())).isPresent());
  }

  private static boolean isLogistic(Formula formula) {
    return Stream.of("sigmoid(z)", "1 / (1 + exp(-z))")
        .map(Formula::parse)
        .anyMatch(formula::equals);
  }

  /**
   * Why this activation can give values that are not numbers without any overflow, if it can: a
   * clause for the message when the output is not finite.
   */
  public Optional<String> undefinedValues() {
    return activation
        .flatMap(_ -> Ranges.undefinedLogarithm(output))
        .map(argument ->
            "%s takes log1p(%s), which has no real value where %2$s is below -1"
                .formatted(this, argument));
  }

  /** The layer's name. */
  public String name() {
    return spec.name();
  }

  /** The learned real numbers in it and its inner layers. */
  public long parameterCount() {
    Map<String, Long> byKey = new HashMap<>();
    allWeights().filter(Weight::learned).forEach(each -> byKey.put(each.key(), each.realCount()));
    return byKey.values().stream().mapToLong(Long::longValue).sum();
  }

  Stream<Weight> allWeights() {
    return Stream.concat(
        weights.stream(), inner.stream().flatMap(List::stream).flatMap(TracedLayer::allWeights));
  }

  /**
   * Whether it is a repeat whose copies share their weights. Its inner layers are then one copy.
   */
  public boolean isTied() {
    return is(Layer.Trait.REPEAT) && options.find("tied").filter(Boolean.TRUE::equals).isPresent();
  }

  /**
   * The layers with each {@link Layer.Composite}, such as {@code repeat}, replaced by its parts.
   */
  public static List<TracedLayer> expanded(List<TracedLayer> layers) {
    return layers.stream()
        .flatMap(layer ->
            layer.plugin instanceof Layer.Composite && !layer.isTied()
                ? layer.inner.stream().flatMap(parts -> expanded(parts).stream())
                : List.of(layer).stream())
        .toList();
  }

  @Override
  public String toString() {
    return "layer " + key + " (" + name() + ")";
  }
}
