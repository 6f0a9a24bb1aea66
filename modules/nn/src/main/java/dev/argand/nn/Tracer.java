package dev.argand.nn;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.internal.Limits;
import dev.argand.nn.internal.WeightKeys;
import dev.argand.nn.tracing.DataFlow;
import dev.argand.nn.tracing.Locality;
import dev.argand.nn.tracing.Quantizer;
import dev.argand.nn.tracing.Ranges;
import dev.argand.nn.tracing.Scope;
import dev.argand.nn.tracing.Scope.Value;
import dev.argand.nn.tracing.StateUpdates;
import dev.argand.nn.tracing.Stepper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks a model's layers once, and collects its {@link Trace}. */
final class Tracer implements Stepper.Tracing, Quantizer.Tracing {
  /** A list of layers, applied. */
  record Chain(Value output, Locality locality, List<TracedLayer> layers, Scope names) {}

  /** One layer, applied. */
  record Applied(TracedLayer layer, Value output, Locality field) {}

  /**
   * Where a layer is applied.
   *
   * @param field relates its input to the model's
   * @param owner the container that applies it
   */
  record Site(
      Value input,
      Locality field,
      Scope names,
      boolean inverse,
      @Nullable Configured<Plugin> owner) {}

  private record ActivationKey(LayerSpec spec, Domain domain) {}

  final Model model;
  final Registry registry;
  final Mode mode;
  final @Nullable Carries carries;
  final Map<String, Weight> weights = new LinkedHashMap<>();
  final Quantizer quantizer;
  final StateUpdates updates = new StateUpdates();
  final Set<String> recurrent = new LinkedHashSet<>();

  /** How each value relates to the model's input; it answers where names make the flow branch. */
  final DataFlow fields;

  /**
   * How often a name has been read. A layer during which this grows is no function of its input
   * alone.
   */
  long namesRead;

  private final Map<String, Set<String>> keys = new LinkedHashMap<>();
  private final Node input;
  private final Map<String, Node> inputs;
  private final String prefix;
  private final List<TracedLayer> steps = new ArrayList<>();
  // By identity: equal specs on different lines must each report their own.
  private final IdentityHashMap<LayerSpec, Configured<Plugin>> configured = new IdentityHashMap<>();
  private final Map<ActivationKey, Activation.Resolved> functions = new HashMap<>();
  private long applications;
  private long noiseStreams;
  private long singularities;
  private int depth;
  private @Nullable ArgandException named;

  Tracer(
      Model model,
      Registry registry,
      Node input,
      Mode mode,
      String prefix,
      @Nullable Carries carries) {
    Bundle bundle = model.inputBundle();
    this.input = input;
    this.inputs = bundle.unpack(input);
    this.fields = fields(inputs, Objects.requireNonNull(inputs.get(bundle.lead().name())));
    this.model = model;
    this.registry = registry;
    this.mode = mode;
    this.prefix = prefix;
    this.carries = carries;
    this.quantizer = new Quantizer(this, model.widths());
  }

  /** The lead's positions are the model's. An input without spatial axes is the same at all. */
  private static DataFlow fields(Map<String, Node> inputs, Node lead) {
    DataFlow fields = new DataFlow(lead);
    int rank = lead.shape().rank() - 1;
    for (Node input : inputs.values()) {
      if (input.shape().rank() == 1) {
        fields.ignore(input);
      } else {
        boolean isAlike = input.shape().from(1).equals(lead.shape().from(1));
        fields.set(input, isAlike ? Locality.point(rank) : Locality.global(Symmetry.NONE, rank));
      }
    }
    return fields;
  }

  Trace trace() {
    boolean inverse = mode == Mode.INVERSE;
    if (inverse && (inputs.size() > 1 || !model.outputs().isEmpty())) {
      throw new ArgandException("a model with several inputs, or with 'outputs', has no inverse");
    }
    if (inverse && model.widths().activations() > 0) {
      throw new ArgandException("a model that rounds its activations has no inverse");
    }
    Map<String, Value> given = new LinkedHashMap<>();
    model
        .inputs()
        .forEach((name, spec) -> {
          Node node = Objects.requireNonNull(inputs.get(name));
          given.put(name, new Value(quantizer.activation(name + ".input", node), spec.periodic()));
        });
    Value first = given.values().iterator().next();
    Chain chain =
        chain(
            "",
            model.layers(),
            new Site(
                first, fields.atOutput(first.node()), new Scope(given, Map.of()), inverse, null));
    Map<String, Node> outputs = outputs(chain);
    Node output = Bundle.of(outputs).pack(outputs);
    int rank = input.shape().rank() - 1;
    Locality whole = rank == 0 ? Locality.global(Symmetry.NONE, 0) : fields.atOutput(output);
    return new Trace(
        input,
        output,
        Collections.unmodifiableMap(inputs),
        outputs,
        ImmutableMap.copyOf(Maps.transformValues(chain.names.values(), Value::node)),
        Collections.unmodifiableMap(keys),
        Collections.unmodifiableMap(weights),
        updates.toList(),
        chain.layers,
        List.copyOf(steps),
        whole.symmetry(),
        // An output with other axes than the input's cannot be put together from pieces.
        output.shape().rank() == rank + 1 ? whole.reach() : Collections.nCopies(rank, Reach.ALL),
        List.copyOf(recurrent),
        quantizer.sites().stream()
            .map(at -> new Trace.Rounding(at.key(), at.bits(), at.step(), at.value(), at.result()))
            .toList());
  }

  private Map<String, Node> outputs(Chain chain) {
    Map<String, Node> outputs = new LinkedHashMap<>();
    for (String name : model.outputNames()) {
      boolean isLast =
          model.outputs().isEmpty()
              || (name.equals(Model.DEFAULT_OUTPUT) && !chain.names.values().containsKey(name));
      try {
        outputs.put(name, (isLast ? chain.output : chain.names.value(name)).node());
      } catch (ArgandException fault) {
        throw model.origin().part("outputs").locate("outputs", fault);
      }
    }
    return Collections.unmodifiableMap(outputs);
  }

  /** Applies or undoes layers. */
  Chain chain(String path, List<LayerSpec> layers, Site start) {
    enter(layers.size());
    Site site = start;
    Locality locality = Locality.point(start.input.node().shape().rank() - 1);
    List<TracedLayer> traced = new ArrayList<>();
    for (int step = 0; step < layers.size(); step++) {
      int index = start.inverse ? layers.size() - 1 - step : step;
      LayerSpec spec = layers.get(index);
      Applied applied = layer(path + index, spec, spec.source(), site);
      locality = locality.then(new Locality(applied.layer.symmetry(), applied.layer.reach()));
      traced.add(applied.layer);
      Scope.Item item = new Scope.Item(path + index, spec, site.names);
      Scope names =
          spec.label()
              .map(name -> item.scope().with(name, applied.output, item))
              .orElse(site.names);
      site = new Site(applied.output, applied.field, names, start.inverse, start.owner);
    }
    depth--;
    return new Chain(site.input, locality, List.copyOf(traced), site.names);
  }

  /** Applies a named item again, under its own key and among the names that it saw. */
  Applied again(Scope.Item item, Value x) {
    enter(1);
    Applied applied =
        layer(
            item.key(),
            item.spec(),
            Optional.empty(),
            new Site(x, fields.atOutput(x.node()), item.scope(), false, null));
    depth--;
    return applied;
  }

  private void enter(int layers) {
    applications += Math.max(1, layers);
    if (applications > Limits.LAYER_APPLICATIONS) {
      throw new ArgandException(
          "the model applies more than "
              + Limits.LAYER_APPLICATIONS
              + " layers, which is the limit; use fewer repeats or steps");
    }
    if (depth++ > Limits.NESTING) {
      throw new ArgandException("containers nest more than " + Limits.NESTING + " deep");
    }
  }

  /** Whether the layer with this key, written so, gives an output of the model. */
  boolean givesOutput(String key, LayerSpec spec) {
    boolean isLast = key.equals(Integer.toString(model.layers().size() - 1));
    return isLast || spec.label().filter(model.outputs()::contains).isPresent();
  }

  /** Whether {@code freeze} holds the layer with this key. */
  boolean freezes(String key) {
    return new WeightKeys(keys).isWithin(key, model.frozen());
  }

  /**
   * Whether a value depends on positions at all, as one from inputs without spatial axes does not.
   */
  boolean isPositional(Node value) {
    return inputs.size() == 1 || fields.reads(value);
  }

  private void declare(String name, String key, Scope names) {
    Model.checkName(name);
    // A model that has not named its input is free to use the name that it gets by default.
    boolean isDefault =
        name.equals(Model.DEFAULT_INPUT)
            && inputs.keySet().equals(Set.of(name))
            && !names.items().containsKey(name);
    if (names.values().containsKey(name) && !isDefault) {
      throw new ArgandException("the name '" + name + "' is already taken");
    }
    keys.computeIfAbsent(name, _ -> new LinkedHashSet<>()).add(key);
  }

  @SuppressWarnings("ReferenceEquality") // Only the innermost layer is named.
  private Applied layer(String key, LayerSpec spec, Optional<String> source, Site site) {
    Configured<Plugin> owner = site.owner;
    Plugin plugin = null;
    try {
      spec.label().ifPresent(name -> declare(name, key, site.names));
      Configured<Plugin> layer = configured.computeIfAbsent(spec, registry::layer);
      plugin = layer.plugin();
      LayerScope scope = new LayerScope(this, key, spec, layer, source, site);
      boolean activates = plugin instanceof Activation && !site.inverse;
      Applied applied =
          Node.labelled(
              key + " " + spec.name(),
              () -> activates ? scope.activate(x -> function(spec, x)) : scope.run());
      steps.add(applied.layer);
      return applied;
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
                noteSingular();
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

  /**
   * Makes a weight one that can be given but not drawn. So no new network starts with the fault,
   * while a saved one, whose weights were trained with it, still opens.
   */
  void refuseToDraw(String key, Supplier<ArgandException> fault) {
    Initializer refusal =
        (_, _, _) -> {
          throw fault.get();
        };
    weights.computeIfPresent(key, (_, own) -> new Weight(key, own.node(), own.learned(), refusal));
  }

  Initializer.Scheme defaultScheme() {
    Object chosen = model.train().get(Initializer.Scheme.OPTION.name());
    return chosen == null
        ? Initializer.Scheme.UNIFORM
        : Initializer.Scheme.OPTION.read(chosen, model.origin().part("train").part("init"));
  }

  /** Says that what is being traced could not stand for all the steps of a loop. */
  @Override
  public void noteSingular() {
    singularities++;
  }

  @Override
  public boolean leavesUnrounded() {
    return mode == Mode.UNROUNDED;
  }

  @Override
  public Node scalarState(String key, Initializer initializer) {
    return weight(key, Shape.SCALAR, Domain.REAL, false, initializer).node();
  }

  @Override
  public long singularities() {
    return singularities;
  }

  @Override
  public Node unlisted(Supplier<Node> body) {
    int listed = steps.size();
    Node output = body.get();
    steps.subList(listed, steps.size()).clear();
    return output;
  }

  Node noise(Shape shape) {
    noteSingular();
    return Node.noise(shape, ((long) prefix.hashCode() << 32) + noiseStreams++);
  }
}
