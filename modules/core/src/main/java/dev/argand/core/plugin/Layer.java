package dev.argand.core.plugin;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import java.util.List;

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
