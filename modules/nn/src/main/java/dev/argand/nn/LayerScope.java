package dev.argand.nn;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.internal.Limits;
import dev.argand.nn.tracing.DataFlow;
import dev.argand.nn.tracing.Locality;
import dev.argand.nn.tracing.Scope;
import dev.argand.nn.tracing.Scope.Value;
import dev.argand.nn.tracing.Stepper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One application of one layer: the context that its plugin sees. */
final class LayerScope implements LayerContext {
  /** A list of inner layers as it was first applied, under the path that its keys start with. */
  private record AppliedList(String path, List<LayerSpec> specs, List<TracedLayer> layers) {
    Set<String> keys() {
      return layers.stream()
          .flatMap(TracedLayer::allWeights)
          .map(Weight::key)
          .filter(key -> key.startsWith(path))
          .collect(Collectors.toCollection(TreeSet::new));
    }
  }

  private static final String OWN_INPUT = "z";

  private final Tracer tracer;
  private final String key;
  private final LayerSpec spec;
  private final Configured<Plugin> layer;
  private final Tracer.Site site;
  private final Map<String, Value> reads = new LinkedHashMap<>();
  private final Value start;
  private final long namesReadBefore;
  private final Node input;
  private final Locality field;
  private final int rank;
  private final DataFlow flow;
  private final Map<String, Weight> weights = new LinkedHashMap<>();
  private final List<AppliedList> inner = new ArrayList<>();
  private final Set<String> awaitedStates = new TreeSet<>();
  private final Map<String, String> unlikePyTorch = new LinkedHashMap<>();
  // For each state as this application saw it, its variable.
  private final Map<Node, Node> variables = new HashMap<>();
  private final Map<Node, Node> states = new HashMap<>();
  // The values that the output's positions come from, if they are not just the input.
  private final List<Value> operands = new ArrayList<>();
  private double workingBytes;
  private boolean drawsNoise;
  private boolean innerIsEquivariant = true;
  private @Nullable Symmetry declaredSymmetry;
  private @Nullable List<Reach> declaredReach;
  private Carries.@Nullable Recurrence recurrence;

  LayerScope(
      Tracer tracer,
      String key,
      LayerSpec spec,
      Configured<Plugin> layer,
      Optional<String> source,
      Tracer.Site site) {
    this.tracer = tracer;
    this.key = key;
    this.spec = spec;
    this.layer = layer;
    this.site = site;
    Optional<String> named = source.filter(name -> !name.equals(OWN_INPUT));
    this.start = named.map(this::read).orElse(site.input());
    this.namesReadBefore = tracer.namesRead;
    this.input = start.node();
    this.field = named.isPresent() ? tracer.fields.atOutput(input) : site.field();
    this.rank = input.shape().rank() - 1;
    this.flow = new DataFlow(input);
  }

  private Value read(String name) {
    if (site.inverse()) {
      throw new ArgandException("a layer that reads a named value has no inverse");
    }
    Value value = site.names().value(name);
    reads.put(name, value);
    tracer.namesRead++;
    return value;
  }

  /**
   * Whether it, or a layer in it, has read a name, so that the output is no function of the input
   * alone.
   */
  private boolean isWired() {
    return tracer.namesRead > namesReadBefore;
  }

  Tracer.Applied activate(Function<Node, Activation.Resolved> resolver) {
    Activation.Resolved function = resolver.apply(input);
    Node output = rounded(function.apply(this, "", input));
    return traced(output, Locality.point(rank), Optional.of(function));
  }

  Tracer.Applied run() {
    if (!(layer.plugin() instanceof Layer plugin)) {
      throw new ArgandException("an activation has no inverse; a flow has");
    }
    Node output;
    if (tracer.carries != null && tracer.carries.isRecurrent(key)) {
      tracer.noteSingular();
      recurrence = tracer.carries.begin(key);
      output = recurrence.run(input, field.reach().getFirst(), x -> plugin.apply(this, x));
      if (!awaitedStates.isEmpty()) {
        throw new ArgandException(
            "it reads the carried state "
                + awaitedStates
                + " but never gives it to carry, so it cannot run block by block");
      }
    } else {
      output = site.inverse() ? plugin.invert(this, input) : plugin.apply(this, input);
    }
    checkArgument(
        output.shape().rank() > 0 && output.shape().size() > 0, "the output has no channel axis");
    Node seen = rounded(output);
    return traced(seen, locality(seen), Optional.empty());
  }

  /** The output as a fixed-point model passes it on. */
  private Node rounded(Node output) {
    // A classifier's loss takes the logits, and so could not train the rounding of probabilities.
    boolean givesProbabilities =
        (layer.is(Layer.Trait.SOFTMAX) || layer.is(Layer.Trait.SIGMOID))
            && tracer.givesOutput(key, spec);
    // Dropout is gone from the trained model, and scales values beyond their measured range.
    boolean isOnlyForTraining = drawsNoise && weights.isEmpty() && inner.isEmpty();
    Node exact = tracer.quantizer.withExactIndices(input, output);
    return givesProbabilities || isOnlyForTraining || site.inverse()
        ? tracer.quantizer.exempt(key + ".output", exact)
        : tracer.quantizer.activation(key + ".output", exact);
  }

  private Locality locality(Node output) {
    if (isWired()) {
      return Locality.global(Symmetry.NONE, rank);
    }
    Symmetry symmetry =
        declaredSymmetry == null || innerIsEquivariant ? declaredSymmetry : Symmetry.NONE;
    List<Reach> reach = declaredReach;
    if (tracer.recurrent.contains(key) || recurrence != null) {
      symmetry = Symmetry.NONE;
      if (reach == null || reach.getFirst().after() == 0) {
        // A stream carries the past, so its window need not.
        reach = List.of(recurrence == null ? Reach.CAUSAL : Reach.POINT);
      }
    }
    if (symmetry == null || reach == null) {
      Locality derived = flow.atOutput(output);
      symmetry = symmetry == null ? derived.symmetry() : symmetry;
      reach = reach == null ? derived.reach() : reach;
    }
    Locality claim = new Locality(symmetry, reach);
    return layer.is(Layer.Trait.FRAMING)
        ? claim.betweenLastAxes(input.shape(), output.shape())
        : claim.between(input.shape(), output.shape());
  }

  private Tracer.Applied traced(Node output, Locality own, Optional<Activation.Resolved> function) {
    Locality whole = isWired() ? tracer.fields.atOutput(output) : field.then(own);
    if (!isWired() && tracer.isPositional(input)) {
      tracer.fields.set(output, whole);
    }
    TracedLayer traced =
        new TracedLayer(
            key,
            spec,
            layer.plugin(),
            layer.options(),
            function,
            input,
            ImmutableMap.copyOf(Maps.transformValues(reads, Value::node)),
            output,
            List.copyOf(weights.values()),
            inner.stream().map(AppliedList::layers).toList(),
            own.symmetry(),
            own.reach(),
            whole.reach(),
            Collections.unmodifiableMap(unlikePyTorch),
            workingBytes);
    return new Tracer.Applied(traced, new Value(output, periodicAxes(output)), whole);
  }

  /** An axis of the output wraps around if it does in any of the values that meet in it. */
  private List<Boolean> periodicAxes(Node output) {
    int axes = output.shape().rank() - 1;
    List<List<Boolean>> alike =
        operands.stream().map(Value::periodic).filter(each -> each.size() == axes).toList();
    return alike.isEmpty() || axes == 0
        ? start.periodic()
        : IntStream.range(0, axes)
            .mapToObj(axis -> alike.stream().anyMatch(each -> each.get(axis)))
            .toList();
  }

  @Override
  public Options options() {
    return layer.options();
  }

  @Override
  public List<Boolean> periodic() {
    List<Boolean> periodic = start.periodic();
    return periodic.size() == rank ? periodic : Collections.nCopies(rank, false);
  }

  @Override
  public boolean isTraining() {
    return tracer.mode == Mode.TRAINING;
  }

  @Override
  public Registry registry() {
    return tracer.registry;
  }

  @Override
  public Node parameter(String name, Shape shape, Domain domain, Initializer initializer) {
    return own(tracer.weight(key + "." + name, shape, domain, true, initializer));
  }

  @Override
  public Node weight(String name, Shape shape, int groups, int identityTap) {
    return parameter(name, shape, input.domain(), initScheme().forKernel(groups, identityTap));
  }

  @Override
  public Initializer.Scheme initScheme() {
    return options().isGiven(Initializer.Scheme.OPTION)
        ? get(Initializer.Scheme.OPTION)
        : tracer.defaultScheme();
  }

  @Override
  public Node state(String name, Shape shape, Domain domain, Initializer initializer) {
    Node variable = own(tracer.weight(key + "." + name, shape, domain, false, initializer));
    Node state =
        isTraining() ? states.computeIfAbsent(variable, tracer.updates::current) : variable;
    variables.put(state, variable);
    return state;
  }

  private Node own(Weight weight) {
    weights.put(weight.key(), weight);
    return weight.learned() ? tracer.quantizer.weight(weight.key(), weight.node()) : weight.node();
  }

  @Override
  public void update(Node state, Node value) {
    if (isTraining()) {
      tracer.noteSingular();
      tracer.updates.set(variables.getOrDefault(state, state), value);
    }
  }

  @Override
  public boolean measuresBatch() {
    return (isTraining() || tracer.mode == Mode.STATISTICS) && !tracer.freezes(key);
  }

  @Override
  public void track(Node state, Node measured, double momentum) {
    Node variable = variables.getOrDefault(state, state);
    if (isTraining()) {
      tracer.noteSingular();
      tracer.updates.moveToward(variable, measured, momentum);
    } else if (measuresBatch() && momentum > 0) {
      tracer.noteSingular();
      tracer.updates.average(variable, measured);
    }
  }

  @Override
  public Node quantize(String name, Node value, int bits) {
    return tracer.quantizer.measured(key + "." + name, value, bits);
  }

  @Override
  public Node quantize(String name, Node value, int bits, int fractionBits) {
    Node step = Node.constant(Math.scalb(1.0, -fractionBits));
    return tracer.quantizer.stated(key + "." + name, value, bits, step);
  }

  @Override
  public Node noise(Shape shape) {
    drawsNoise = true;
    return tracer.noise(shape);
  }

  @Override
  public Node carried(String name, Shape shape, Domain domain) {
    checkArgument(rank == 1, "a recurrence needs exactly one spatial axis");
    tracer.recurrent.add(key);
    awaitedStates.add(name);
    return recurrence == null
        ? Carries.zeros(shape, domain)
        : recurrence.carried(name, shape, domain);
  }

  @Override
  public void carry(String name, Node value) {
    awaitedStates.remove(name);
    if (recurrence != null) {
      recurrence.carry(name, value);
    }
  }

  @Override
  public Node apply(List<LayerSpec> layers, Node x) {
    return chain(key + ".", layers, x, false);
  }

  @Override
  public Node apply(String branch, List<LayerSpec> layers, Node x) {
    return chain(key + "." + branch + ".", layers, x, false);
  }

  @Override
  public Node invert(List<LayerSpec> layers, Node y) {
    return chain(key + ".", layers, y, true);
  }

  @Override
  public Node invert(String branch, List<LayerSpec> layers, Node y) {
    return chain(key + "." + branch + ".", layers, y, true);
  }

  @Override
  public Node iterate(Node x, int steps, UnaryOperator<Node> step) {
    return new Stepper(x, steps, step, tracer, List.of(flow, tracer.fields)).last();
  }

  @Override
  public Node trajectory(Node x, int steps, UnaryOperator<Node> step) {
    return new Stepper(x, steps, step, tracer, List.of(flow, tracer.fields)).all();
  }

  @Override
  public Node value(String name) {
    operands.add(name.equals(OWN_INPUT) ? start : read(name));
    return operands.getLast().node();
  }

  @Override
  public Node reuse(String name, Node x) {
    Scope.Item item = site.names().item(name);
    var _ = read(name);
    Tracer.Applied applied = tracer.again(item, new Value(x, start.periodic()));
    inner.add(new AppliedList(item.key(), List.of(item.spec()), List.of(applied.layer())));
    operands.add(applied.output());
    return applied.output().node();
  }

  private void remember(AppliedList applied) {
    for (AppliedList earlier : inner) {
      if (earlier.path.equals(applied.path) && isSameList(earlier.specs, applied.specs)) {
        return;
      }
    }
    for (AppliedList earlier : inner) {
      if (earlier.path.equals(applied.path)) {
        Set<String> shared = Sets.intersection(earlier.keys(), applied.keys());
        shared.forEach(weight -> tracer.refuseToDraw(weight, () -> sharedByMistake(shared)));
      }
    }
    inner.add(applied);
  }

  private ArgandException sharedByMistake(Set<String> keys) {
    return spec.origin()
        .locate(
            "layer " + key + " (" + spec.name() + ")",
            new ArgandException(
                "two different lists of inner layers would share the weights "
                    + keys
                    + "; the plugin must name a branch for each, as in context.apply(\"first\", layers, x)"));
  }

  /** Two lists that the user wrote are two, even if they read alike. */
  @SuppressWarnings("ReferenceEquality")
  private boolean isSameList(List<LayerSpec> first, List<LayerSpec> second) {
    return first.equals(second)
        && (first.isEmpty()
            || first.getFirst() == second.getFirst()
            || !isWritten(first.getFirst())
            || !isWritten(second.getFirst()));
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isWritten(LayerSpec item) {
    return Tracer.writtenLayers(layer).anyMatch(written -> written == item);
  }

  private Node chain(String path, List<LayerSpec> layers, Node x, boolean inverse) {
    Locality from = flow.atOutput(x);
    Locality whole = isWired() ? tracer.fields.atOutput(x) : field.then(from);
    if (!isWired() && tracer.isPositional(x)) {
      tracer.fields.know(x, whole);
    }
    Tracer.Chain chain =
        tracer.chain(
            path,
            layers,
            new Tracer.Site(new Value(x, start.periodic()), whole, site.names(), inverse, layer));
    if (isWired()) {
      operands.add(chain.output());
    }
    remember(new AppliedList(path, layers, chain.layers()));
    flow.know(chain.output().node(), from.then(chain.locality()));
    innerIsEquivariant &=
        x.shape().rank() == 1 || chain.locality().symmetry() == Symmetry.EQUIVARIANT;
    return chain.output().node();
  }

  @Override
  public void declare(Symmetry symmetry) {
    declaredSymmetry = symmetry;
  }

  @Override
  public void declare(List<Reach> reach) {
    checkArgument(reach.size() == rank, "%s reaches for %s spatial axes", reach.size(), rank);
    declaredReach = new ArrayList<>(reach);
  }

  @Override
  public void differsFromPyTorch(Option<?> option, String theirs) {
    if (!options().isGiven(option)) {
      unlikePyTorch.put(option.name(), theirs);
    }
  }

  @Override
  public void needsMemory(double bytes) {
    workingBytes += bytes;
    // A prediction is checked when it is compiled, so that a model opens on any heap.
    if (isTraining()) {
      Limits.checkMemory(workingBytes, "training it");
    }
  }
}
