package dev.argand.nn;

import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A model's graph on one input, with all that was learned by building it. It holds no values, and
 * leaves out a network's {@link Scales}.
 *
 * @param input the input
 * @param output the output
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
    return new Tracer(model, registry, mode, prefix, null).trace(input);
  }

  /** This trace with its input further up the graph, and its output further down. */
  Trace between(Node first, Node last) {
    return new Trace(first, last, weights, updates, layers, steps, symmetry, reach, recurrent);
  }

  /** The softmax or sigmoid that gives the output, if one does; reshapes may follow it. */
  public Optional<TracedLayer> lastSquashing() {
    Node value = output;
    while (value.primitive() instanceof Primitive.Reshape) {
      value = value.inputs().getFirst();
    }
    Set<Node> ends = new HashSet<>(List.of(output, value));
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
