package dev.argand.core.plugin;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Option.PerAxis;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What a {@link Layer} may ask for while it describes its output. Names are the layer's own: the
 * parameter {@code weight} of layer {@code 3.1} has the key {@code 3.1.weight}. Asking twice for a
 * name gives the same node. No shape of a parameter or state may depend on the spatial size, if the
 * model is to run on other sizes.
 */
public interface LayerContext {
  /** The options that the user gave. */
  Options options();

  /** One option's value. */
  default <T> T get(Option<T> option) {
    return options().get(option);
  }

  /** A per-axis option's value for each spatial axis of the input. */
  default <T> List<T> perAxis(Option<PerAxis<T>> option) {
    return options().perAxis(option, periodic().size());
  }

  /** For each spatial axis of the input, whether it wraps around. */
  List<Boolean> periodic();

  /** Whether the graph is for training rather than prediction. Both have the same parameters. */
  boolean isTraining();

  /** Where to look up poolings and activations. */
  Registry registry();

  /** A learned array. */
  Node parameter(String name, Shape shape, Domain domain, Initializer initializer);

  /**
   * A learned linear map [out, in / groups, *kernel] in the input's domain. It starts as the user
   * chose: by {@link Initializer.Scheme#OPTION} if the layer lists it, else by {@code init} under
   * {@code train}.
   *
   * @param identityTap the row-major position in the kernel that reads the output's own position
   */
  Node weight(String name, Shape shape, int groups, int identityTap);

  /** How the user chose to start this layer's {@linkplain #weight(String, Shape) weights}. */
  Initializer.Scheme initScheme();

  /** A learned matrix [out, in], as {@link #weight(String, Shape, int, int)} gives it. */
  default Node weight(String name, Shape shape) {
    return weight(name, shape, 1, 0);
  }

  /** An array that is saved with the weights but not learned, such as a running mean. */
  Node state(String name, Shape shape, Domain domain, Initializer initializer);

  /**
   * Sets a {@link #state} after each training step, to a value that is not batched. If the layer is
   * applied again in the same step, {@link #state} gives this value there.
   */
  void update(Node state, Node value);

  /**
   * Whether {@linkplain #track tracked} statistics are to be measured on the batch, rather than
   * read from the state: in training, and while they are estimated afresh after it, unless the
   * layer is frozen.
   */
  boolean measuresBatch();

  /**
   * Keeps a {@link #state} as a running statistic. A training step moves it by {@code momentum}
   * toward {@code measured}, which is not batched. After training it can be estimated afresh, as
   * the plain average over the batches.
   */
  void track(Node state, Node measured, double momentum);

  /**
   * A value rounded and saturated to a signed fixed-point word, each part alone, with a
   * straight-through gradient. Training measures its range, which is saved under this name; so it
   * cannot be a value inside a {@link Node#scan}.
   */
  Node quantize(String name, Node value, int bits);

  /** As {@link #quantize(String, Node, int)}, anywhere, with so many bits after the point. */
  Node quantize(String name, Node value, int bits, int fractionBits);

  /** Uniform numbers in [0, 1), independent of all others and new at each training step. */
  Node noise(Shape shape);

  /**
   * A recurrence's state before the first position of the only spatial axis: zeros, or what the
   * previous block of a stream left by {@link #carry}. The layer must keep the length, look at no
   * later position, and see earlier blocks through this state alone.
   */
  Node carried(String name, Shape shape, Domain domain);

  /** Gives a {@link #carried} state as it is after the last position. */
  void carry(String name, Node value);

  /**
   * Applies a step to x, then to its result, and so on. Unlike a {@link Node#scan}, the step may
   * {@linkplain #apply(List, Node) apply inner layers}, and symmetry and reach are followed through
   * it.
   *
   * <p>Many steps become one scan, so {@code step} is called only a few times and must describe the
   * same computation each time. Steps that draw noise, update a state or carry one through a stream
   * are written out one by one.
   */
  Node iterate(Node x, int steps, UnaryOperator<Node> step);

  /** As {@link #iterate}, but gives the result of every step, along a new first axis. */
  Node trajectory(Node x, int steps, UnaryOperator<Node> step);

  /**
   * Applies inner layers, whose keys are this layer's followed by their list position. Applying the
   * same list again uses the same weights. Another list with weights needs a {@linkplain
   * #apply(String, List, Node) branch} of its own, and is refused where it would share a key.
   */
  Node apply(List<LayerSpec> layers, Node x);

  /** Applies one of several lists of inner layers; {@code branch} goes before the position. */
  Node apply(String branch, List<LayerSpec> layers, Node x);

  /**
   * The value of a name that this layer can see: an input of the model, or an earlier item's {@code
   * as}. The name {@code z} is the layer's own input. The symmetry and reach of a layer that reads
   * other names are always derived from its data flow.
   */
  Node value(String name);

  /** Applies the earlier item of this name again, with its weights. */
  Node reuse(String name, Node x);

  /** Undoes {@link #apply(List, Node)}: each layer's inverse, last first. */
  Node invert(List<LayerSpec> layers, Node y);

  /** Undoes {@link #apply(String, List, Node)}. */
  Node invert(String branch, List<LayerSpec> layers, Node y);

  /**
   * States how the output follows circular shifts of the input. If an inner list of layers is not
   * equivariant, the statement counts as {@link Symmetry#NONE}.
   *
   * <p>A layer that states nothing has it derived from its data flow, which is understood through
   * inner layers, convolutions, and all that treats each position alone; anything else is taken to
   * have no symmetry and unbounded reach.
   */
  void declare(Symmetry symmetry);

  /** States, for each spatial axis of the input, which positions an output depends on. */
  void declare(List<Reach> reach);

  /**
   * States that PyTorch's default for an option gives other results here, with weights of the same
   * shapes. Weights from elsewhere are then refused unless the model gives the option.
   *
   * @param theirs PyTorch's default, as a model file would give it
   */
  void differsFromPyTorch(Option<?> option, String theirs);

  /**
   * States how many bytes the layer needs for one sample beside its output, where that is much. A
   * run whose heap is too small is then refused at once.
   */
  void needsMemory(double bytes);
}
