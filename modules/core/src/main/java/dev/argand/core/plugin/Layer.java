package dev.argand.core.plugin;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Set;

/**
 * A step of a network, written as graph primitives. A service: it has no loop over entries and no
 * derivative.
 */
public interface Layer extends Plugin {
  /**
   * The output for one sample {@code x}, of shape [channels, *space]. An {@link ArgandException}
   * refuses the input or the options; the layer's name and place are added to its message.
   */
  Node apply(LayerContext context, Node x);

  /** The input that gives the output {@code y}, from the same parameters. */
  default Node invert(LayerContext context, Node y) {
    throw new ArgandException("this layer has no inverse");
  }

  /** What kind of layer it is, for code that reasons about models. */
  default Set<Trait> traits() {
    return Set.of();
  }

  /**
   * A promise about what a layer or an activation computes. Verdicts, the real baseline and
   * training rely on these, and on the options and weights that each one names.
   */
  enum Trait {
    /**
     * W x + b without spatial axes, with {@code units} and the weights {@code weight}, {@code
     * bias}.
     */
    DENSE,
    /**
     * One convolution and perhaps a bias, with {@code channels}, {@code kernel}, {@code padding},
     * {@code anchor} and the weights {@code weight}, {@code bias}.
     */
    CONVOLUTION,
    /**
     * Stands for a convolution, an activation and a sum into one channel, with {@code channels},
     * {@code kernel} and {@code activation}.
     */
    CONVOLUTION_BLOCK,
    /** x + {@code scale} · f(x), where f is its {@code layers}. */
    RESIDUAL,
    /** Solves x′ = f(x), with {@code layers}, {@code time}, {@code steps} and {@code method}. */
    FLOW,
    /** Stands for its {@code layers}, {@code times} over. */
    REPEAT,
    /** Applies the {@link Pooling} that is its {@code operator}. */
    POOLING,
    /** Gives the same entries in another shape. */
    RESHAPE,
    /** Adds or drops a spatial axis before the last, whose declared {@link Reach} still holds. */
    FRAMING,
    /** Gives the real and imaginary parts as real channels. */
    SPLITS_PARTS,
    /** Pairs real channels into complex ones. */
    JOINS_PARTS,
    /** Keeps one real number of each entry, and so forgets the other. */
    REAL_PROJECTION,
    /** A {@link #REAL_PROJECTION} that is linear: the real or the imaginary part. */
    LINEAR_PROJECTION,
    /** The {@link #REAL_PROJECTION} |z|. */
    MODULUS,
    /**
     * Normalises by statistics that it {@linkplain LayerContext#track tracks}, so that in
     * prediction it is an affine map of each channel.
     */
    RUNNING_STATISTICS,
    /**
     * Divides the channels at each position by the root of a positive constant plus their mean
     * square, perhaps after centring them, and may then apply the weights {@code weight}, {@code
     * bias} to each.
     */
    CHANNEL_STATISTICS,
    /**
     * A recurrence with {@code units}, whose gates can be set so that it tends to h ← f(W x + U h +
     * b) if it has biases. Unless it is given an {@code activation}, f is tanh, of the modulus on
     * complex values.
     */
    GATED_RECURRENCE,
    /** The softmax over the channels: its input is the logits. */
    SOFTMAX,
    /** The logistic function of each entry: its input is the logits. */
    SIGMOID,
    /** An activation whose counterpart in a real network is the ReLU. */
    RECTIFIER
  }

  /** A layer that is short for a sequence of others. Verdicts look through it. */
  interface Composite extends Layer {
    /** The layers that it stands for, given its input (its output, when inverting). */
    List<LayerSpec> expand(LayerContext context, Node x);

    @Override
    default Node apply(LayerContext context, Node x) {
      return context.apply(expand(context, x), x);
    }

    @Override
    default Node invert(LayerContext context, Node y) {
      return context.invert(expand(context, y), y);
    }
  }
}
