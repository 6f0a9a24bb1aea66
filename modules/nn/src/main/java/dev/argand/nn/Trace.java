package dev.argand.nn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.internal.Limits;
import dev.argand.nn.internal.WeightKeys;
import dev.argand.nn.tracing.Breaches;
import dev.argand.nn.tracing.Locality;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A model's graph on one input, with all that was learned by building it. It holds no values, and
 * leaves out a network's {@link Scales}.
 *
 * @param input the input; several travel together as one array
 * @param output the output, likewise
 * @param inputs the inputs by name
 * @param outputs the outputs by name
 * @param values the inputs and all values that are named outside containers
 * @param keys by name, the keys of the layers that have it; a name inside a repeat has several
 * @param weights the weights and state by key, in order of first use
 * @param updates the next values of state, in training
 * @param layers the model's own layers, each with its inner ones
 * @param steps every application of a layer, in order of completion
 * @param symmetry how the output follows circular shifts of the input
 * @param reach by spatial axis of the input, what an output reads
 * @param recurrent the keys of the layers that carry a state along the axis
 * @param roundings each place where a weight or a value is rounded to fixed point
 */
public record Trace(
    Node input,
    Node output,
    Map<String, Node> inputs,
    Map<String, Node> outputs,
    Map<String, Node> values,
    Map<String, Set<String>> keys,
    Map<String, Weight> weights,
    List<Graph.Update> updates,
    List<TracedLayer> layers,
    List<TracedLayer> steps,
    Symmetry symmetry,
    List<Reach> reach,
    List<String> recurrent,
    List<Rounding> roundings) {
  private static final int KEYS_SHOWN = 6;

  /**
   * Checks a model: its graph for prediction on the input that it declares.
   *
   * @throws dev.argand.core.ArgandException naming the layer, and its file and line if it has them
   */
  public static Trace of(Model model, Registry registry) {
    Node input = Node.input("input", model.input().shape(), model.input().domain());
    Trace trace = of(model, registry, input, Mode.PREDICTION, "");
    model.guarantees().forEach(guarantee -> trace.require(guarantee, model.origin()));
    return trace;
  }

  /** The graph on any node. Each variable is named {@code prefix} and then its weight's key. */
  public static Trace of(Model model, Registry registry, Node input, Mode mode, String prefix) {
    return new Tracer(model, registry, input, mode, prefix, null).trace();
  }

  /** This trace with its input further up the graph, and its output further down. */
  Trace between(Node first, Node last) {
    return new Trace(
        first, last, inputs, outputs, values, keys, weights, updates, layers, steps, symmetry,
        reach, recurrent, roundings);
  }

  /**
   * Whether it has one input, each layer reads just the one before it and has weights of its own,
   * and the last gives the only output.
   */
  public boolean isChain() {
    return inputs.size() == 1
        && outputs.size() == 1
        && outputs.containsValue(layers.isEmpty() ? input : layers.getLast().output())
        && steps.stream().allMatch(step -> step.reads().isEmpty() && !step.isTied());
  }

  /** Refuses a model that is no {@linkplain #isChain chain}, for the task that is named. */
  public void requireChain(String task) {
    if (!isChain()) {
      throw new ArgandException(
          task
              + " needs a chain of layers, with one input and one output, no named value that is read and no shared weights");
    }
  }

  /**
   * The keys that a key or a layer's name stands for; either may be followed by more, as {@code
   * taps.bias} is.
   */
  public List<String> keysOf(String path) {
    return new WeightKeys(keys).resolve(path);
  }

  /** Whether the layer or weight with this key is one of these, by key or name, or lies in one. */
  public boolean isWithin(String key, List<String> paths) {
    return new WeightKeys(keys).isWithin(key, paths);
  }

  /** The softmax or sigmoid that gives the output, if one does; reshapes may follow it. */
  public Optional<TracedLayer> lastSquashing() {
    return lastSquashing(output);
  }

  /** The same for any value. */
  public Optional<TracedLayer> lastSquashing(Node end) {
    Node value = end;
    while (value.primitive() instanceof Primitive.Reshape) {
      value = value.inputs().getFirst();
    }
    Set<Node> ends = new HashSet<>(List.of(end, value));
    return steps.stream()
        .filter(layer -> layer.is(Layer.Trait.SOFTMAX) || layer.is(Layer.Trait.SIGMOID))
        .filter(layer -> ends.contains(layer.output()))
        .findFirst();
  }

  /** All that is proved of it, whether or not its model declares it. */
  public Set<Model.Guarantee> guarantees() {
    return Stream.of(Model.Guarantee.values())
        .filter(guarantee -> breach(guarantee).isEmpty())
        .collect(Sets.toImmutableEnumSet());
  }

  private void require(Model.Guarantee guarantee, Origin origin) {
    Optional<String> breach = breach(guarantee);
    if (breach.isPresent()) {
      throw origin
          .part("guarantees")
          .locate(
              new ArgandException(
                  "the model is declared %s, but %s. Change the model, or its 'guarantees'"
                      .formatted(guarantee, breach.get())));
    }
  }

  private Optional<String> breach(Model.Guarantee guarantee) {
    Breaches breaches =
        new Breaches(
            input,
            output,
            new Locality(symmetry, reach),
            steps.stream()
                .map(step -> new Breaches.Step(step, step.output(), step.field()))
                .toList());
    return switch (guarantee) {
      case CAUSAL -> breaches.lookAhead();
      case TIME_INVARIANT -> breaches.dependenceOnPosition();
      case PHASE_EQUIVARIANT -> breaches.otherPhase(1);
      case PHASE_INVARIANT -> breaches.otherPhase(0);
      case SIGN_EQUIVARIANT -> breaches.otherSign(1);
      case SIGN_INVARIANT -> breaches.otherSign(0);
    };
  }

  /** The weights that follow the gradient. */
  public List<Weight> parameters() {
    return weights.values().stream().filter(Weight::learned).toList();
  }

  /** The learned real numbers: a complex weight counts 2. */
  public long parameterCount() {
    return parameters().stream().mapToLong(Weight::realCount).sum();
  }

  /** Every weight: as it is known, or else drawn. */
  Map<String, Tensor> drawn(long seed, Precision precision, Map<String, Tensor> known) {
    double numbers = 0;
    double largest = 0;
    for (Weight weight : weights.values()) {
      numbers += (double) weight.realCount();
      largest = Math.max(largest, (double) weight.realCount());
    }
    // Running keeps a second copy, and each array is drawn in double precision.
    Limits.checkMemory(2 * numbers * precision.bytes() + largest * Double.BYTES, "the weights");
    Map<String, Tensor> drawn = new LinkedHashMap<>();
    for (Weight weight : weights.values()) {
      if (known.containsKey(weight.key())) {
        drawn.put(weight.key(), known.get(weight.key()));
        continue;
      }
      long own =
          Hashing.murmur3_128()
              .newHasher()
              .putLong(seed)
              .putString(weight.key(), UTF_8)
              .hash()
              .asLong();
      Node node = weight.node();
      Tensor value =
          weight.initializer().create(node.shape(), node.domain(), new SplittableRandom(own));
      drawn.put(weight.key(), value.to(precision));
    }
    return drawn;
  }

  /** The arrays in order, once each is found to fit its weight. */
  Map<String, Tensor> checked(Map<String, Tensor> given) {
    Set<String> missing = Sets.difference(weights.keySet(), given.keySet());
    Set<String> unused = Sets.difference(given.keySet(), weights.keySet());
    if (!missing.isEmpty() || !unused.isEmpty()) {
      throw new ArgandException(
          "the weights do not fit the model" + some("missing", missing) + some("unused", unused));
    }
    ImmutableMap.Builder<String, Tensor> ordered = ImmutableMap.builder();
    for (Weight weight : weights.values()) {
      Node node = weight.node();
      Tensor value = Objects.requireNonNull(given.get(weight.key()));
      if (!value.shape().equals(node.shape())
          || value.domain().join(node.domain()) != node.domain()) {
        throw new ArgandException(
            "the weight %s is %s %s, but the model needs %s %s"
                .formatted(
                    weight.key(), value.domain(), value.shape(), node.domain(), node.shape()));
      }
      ordered.put(weight.key(), node.domain() == Domain.COMPLEX ? value.toComplex() : value);
    }
    return ordered.buildOrThrow();
  }

  private static String some(String what, Collection<String> keys) {
    String shown = String.join(", ", keys.stream().limit(KEYS_SHOWN).toList());
    String more = keys.size() > KEYS_SHOWN ? " and " + (keys.size() - KEYS_SHOWN) + " more" : "";
    return keys.isEmpty() ? "" : "; " + what + ": " + shown + more;
  }

  /** Refuses a trace on another input that needs other weights. */
  void requireSameWeights(Trace other) {
    for (Weight weight : other.weights().values()) {
      Weight own = weights.get(weight.key());
      if (own == null || !own.node().shape().equals(weight.node().shape())) {
        throw onlyThisShape(other, "the weight " + weight.key() + " depends on it");
      }
    }
  }

  /** An image of 6 by 4 flattens to as many values as one of 4 by 6, but they mean other things. */
  void requireSameFlattenings(Trace other) {
    Map<String, Shape> flattened = new HashMap<>();
    for (TracedLayer step : steps) {
      Shape from = step.input().shape();
      Shape to = step.output().shape();
      if (to.rank() < from.rank() && to.size() == from.size() && to.get(0) != from.get(0)) {
        flattened.put(step.key(), from);
      }
    }
    for (TracedLayer step : other.steps()) {
      Shape declared = flattened.get(step.key());
      if (declared != null && !declared.equals(step.input().shape())) {
        throw onlyThisShape(other, step + " fixes it");
      }
    }
  }

  ArgandException onlyThisShape(Trace other, String reason) {
    return new ArgandException(
        "the model takes only inputs of shape %s, not %s, since %s"
            .formatted(shapes(), other.shapes(), reason));
  }

  private String shapes() {
    return inputs.values().stream()
        .map(input -> input.shape().toString())
        .collect(Collectors.joining(" and "));
  }

  @Override
  public String toString() {
    return input + " to " + output;
  }

  /** What a model's graph is for. */
  public enum Mode {
    /** With dropout, batch statistics and updates of state. */
    TRAINING,
    /**
     * With batch statistics but no dropout. The updates set each running statistic to this batch's
     * own value, so their average over the batches estimates it afresh.
     */
    STATISTICS,
    /** Each sample alone, with no noise and no change of state. */
    PREDICTION,
    /** As prediction, but nothing is rounded to fixed point, so that ranges can be measured. */
    UNROUNDED,
    /** As prediction, but from an output back to its input. */
    INVERSE
  }

  /**
   * One rounding to fixed point.
   *
   * @param key a weight's key; or a layer's key or an input's name, then the name of its value
   * @param bits the length of a word, with its sign
   * @param step the power of two that the integer 1 stands for
   * @param value what is rounded
   * @param result a whole number of steps
   */
  public record Rounding(String key, int bits, Node step, Node value, Node result) {}

  /**
   * One array that a network saves.
   *
   * @param key the path of list positions to its layer, then its name: {@code 3.1.bias}
   * @param node its variable in the graph
   * @param learned whether it follows the gradient; if not it is state, such as a running mean
   * @param initializer makes its first value
   */
  public record Weight(String key, Node node, boolean learned, Initializer initializer) {
    /** The real numbers in it: a complex entry counts 2. */
    public long realCount() {
      return (long) node.shape().size() * node.domain().parts();
    }
  }

  /** The table of its layers. */
  public Summary summary() {
    return new LayerTable(this);
  }

  /**
   * A model's layers with their shapes, parameter counts and receptive fields. Its {@code toString}
   * prints the table.
   */
  public sealed interface Summary permits LayerTable {
    /**
     * One layer.
     *
     * @param layer its key, options, output and weights
     * @param receptiveField by axis, how many of the input's positions one of its outputs can read
     */
    record Row(TracedLayer layer, List<Integer> receptiveField) {}

    /** The layers, each container above its own; of a repeat's, only the first copy is listed. */
    List<Row> rows();
  }
}
