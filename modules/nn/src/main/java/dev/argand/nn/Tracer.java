package dev.argand.nn;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.internal.Limits;
import dev.argand.nn.tracing.Locality;
import dev.argand.nn.tracing.Ranges;
import dev.argand.nn.tracing.StateUpdates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks a model's layers once, and collects its {@link Trace}. */
final class Tracer {
  /** A list of layers, applied. */
  record Chain(Node output, Locality locality, List<TracedLayer> layers) {}

  private record ActivationKey(LayerSpec spec, Domain domain) {}

  final Model model;
  final Registry registry;
  final Mode mode;
  final @Nullable Carries carries;
  final Map<String, Weight> weights = new LinkedHashMap<>();
  final StateUpdates updates = new StateUpdates();
  final Set<String> recurrent = new LinkedHashSet<>();

  private final String prefix;
  private final List<TracedLayer> steps = new ArrayList<>();
  // By identity: equal specs on different lines must each report their own.
  private final IdentityHashMap<LayerSpec, Configured<Plugin>> configured = new IdentityHashMap<>();
  private final Map<ActivationKey, Activation.Resolved> functions = new HashMap<>();
  private long applications;
  private long noiseStreams;
  private int depth;
  private @Nullable ArgandException named;

  Tracer(Model model, Registry registry, Mode mode, String prefix, @Nullable Carries carries) {
    this.model = model;
    this.registry = registry;
    this.mode = mode;
    this.prefix = prefix;
    this.carries = carries;
  }

  Trace trace(Node input) {
    int rank = input.shape().rank() - 1;
    Chain chain =
        chain("", model.layers(), input, Locality.point(rank), mode == Mode.INVERSE, null);
    return new Trace(
        input,
        chain.output,
        Collections.unmodifiableMap(weights),
        updates.toList(),
        chain.layers,
        List.copyOf(steps),
        rank == 0 ? Symmetry.NONE : chain.locality.symmetry(),
        chain.locality.reach(),
        List.copyOf(recurrent));
  }

  /** Applies or undoes layers; {@code field} relates x to the model's input. */
  Chain chain(
      String path,
      List<LayerSpec> layers,
      Node x,
      Locality field,
      boolean inverse,
      @Nullable Configured<Plugin> owner) {
    applications += Math.max(1, layers.size());
    if (applications > Limits.LAYER_APPLICATIONS) {
      throw new ArgandException(
          "the model applies more than "
              + Limits.LAYER_APPLICATIONS
              + " layers, which is the limit; use fewer repeats or steps");
    }
    if (depth++ > Limits.NESTING) {
      throw new ArgandException("containers nest more than " + Limits.NESTING + " deep");
    }
    Locality locality = Locality.point(x.shape().rank() - 1);
    List<TracedLayer> traced = new ArrayList<>();
    for (int step = 0; step < layers.size(); step++) {
      int index = inverse ? layers.size() - 1 - step : step;
      TracedLayer layer = layer(path + index, layers.get(index), x, field, inverse, owner);
      Locality own = new Locality(layer.symmetry(), layer.reach());
      locality = locality.then(own);
      field = field.then(own);
      x = layer.output();
      traced.add(layer);
      steps.add(layer);
    }
    depth--;
    return new Chain(x, locality, List.copyOf(traced));
  }

  @SuppressWarnings("ReferenceEquality") // Only the innermost layer is named.
  private TracedLayer layer(
      String key,
      LayerSpec spec,
      Node x,
      Locality field,
      boolean inverse,
      @Nullable Configured<Plugin> owner) {
    Plugin plugin = null;
    try {
      Configured<Plugin> layer = configured.computeIfAbsent(spec, registry::layer);
      plugin = layer.plugin();
      LayerScope scope = new LayerScope(this, key, spec, layer, x, field);
      return plugin instanceof Activation && !inverse
          ? scope.activate(function(spec, x))
          : scope.run(inverse);
    } catch (RuntimeException | LinkageError thrown) {
      if (named != null && thrown == named) {
        named = spec.origin().locate(named);
        throw named;
      }
      String within = owner == null || listsLayers(owner) ? "" : ", in " + owner.plugin().name();
      String subject = "layer " + key + " (" + spec.name() + within + ")";
      named = spec.origin().locate(subject, explain(plugin, thrown));
      throw named;
    }
  }

  /**
   * Whether the user wrote the inner layers, so that a fault in one needs no word on the container.
   */
  private static boolean listsLayers(Configured<Plugin> container) {
    return values(container)
        .filter(List.class::isInstance)
        .flatMap(Tracer::specs)
        .findAny()
        .isPresent();
  }

  /** The layers that stand in a container's options. */
  static Stream<LayerSpec> writtenLayers(Configured<Plugin> container) {
    return values(container).flatMap(Tracer::specs);
  }

  private static Stream<Object> values(Configured<Plugin> layer) {
    return layer.plugin().options().stream()
        .flatMap(option -> layer.options().find(option).stream());
  }

  private static Stream<LayerSpec> specs(Object value) {
    return switch (value) {
      case LayerSpec spec -> Stream.of(spec);
      case List<?> items -> items.stream().flatMap(Tracer::specs);
      default -> Stream.empty();
    };
  }

  private static ArgandException explain(@Nullable Plugin plugin, Throwable thrown) {
    if (thrown instanceof ArgandException fault) {
      return fault;
    }
    if (thrown instanceof ArithmeticException) {
      return new ArgandException("a size is too large", thrown);
    }
    if (plugin == null
        || (Registry.isBuiltIn(plugin) && thrown instanceof IllegalArgumentException)) {
      return new ArgandException(String.valueOf(thrown.getMessage()), thrown);
    }
    return Registry.failure(plugin, thrown);
  }

  private Activation.Resolved function(LayerSpec spec, Node x) {
    ActivationKey use = new ActivationKey(spec, x.domain());
    Activation.Resolved function = functions.get(use);
    if (function == null) {
      // A function that relies on the range of this input cannot serve another.
      AtomicBoolean reliesOnRange = new AtomicBoolean();
      function =
          registry.activation(
              spec,
              x.domain(),
              () -> {
                reliesOnRange.set(true);
                return Ranges.of(x);
              });
      if (!reliesOnRange.get()) {
        functions.put(use, function);
      }
    }
    return function;
  }

  Weight weight(String key, Shape shape, Domain domain, boolean learned, Initializer initializer) {
    Weight weight =
        weights.computeIfAbsent(
            key,
            _ -> new Weight(key, Node.variable(prefix + key, shape, domain), learned, initializer));
    if (weight.realCount() != (long) shape.size() * domain.parts()
        || !weight.node().shape().equals(shape)) {
      throw new ArgandException(
          "it is applied to inputs of different shapes or types, which cannot share " + key);
    }
    return weight;
  }

  Initializer.Scheme defaultScheme() {
    Object chosen = model.train().get(Initializer.Scheme.OPTION.name());
    return chosen == null
        ? Initializer.Scheme.UNIFORM
        : Initializer.Scheme.OPTION.read(chosen, model.origin().part("train").part("init"));
  }

  Node noise(Shape shape) {
    return Node.noise(shape, ((long) prefix.hashCode() << 32) + noiseStreams++);
  }
}
