package dev.argand.nn;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.internal.WeightKeys;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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
    List<String> recurrent) {
  /**
   * Checks a model: its graph for prediction on the input that it declares.
   *
   * @throws dev.argand.core.ArgandException naming the layer, and its file and line if it has them
   */
  public static Trace of(Model model, Registry registry) {
    Node input = Node.input("input", model.input().shape(), model.input().domain());
    return of(model, registry, input, Mode.PREDICTION, "");
  }

  /** The graph on any node. Each variable is named {@code prefix} and then its weight's key. */
  public static Trace of(Model model, Registry registry, Node input, Mode mode, String prefix) {
    return new Tracer(model, registry, input, mode, prefix, null).trace();
  }

  /** This trace with its input further up the graph, and its output further down. */
  Trace between(Node first, Node last) {
    return new Trace(
        first, last, inputs, outputs, values, keys, weights, updates, layers, steps, symmetry,
        reach, recurrent);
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

  /** The weights that follow the gradient. */
  public List<Weight> parameters() {
    return weights.values().stream().filter(Weight::learned).toList();
  }

  /** The learned real numbers: a complex weight counts 2. */
  public long parameterCount() {
    return parameters().stream().mapToLong(Weight::realCount).sum();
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
    /** As prediction, but from an output back to its input. */
    INVERSE
  }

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
}
