package dev.argand.nn;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;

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
