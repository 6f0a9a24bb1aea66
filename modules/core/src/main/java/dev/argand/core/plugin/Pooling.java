package dev.argand.core.plugin;

import dev.argand.core.graph.Node;
import java.util.Set;

/** Reduces a set of values to one. A service: the layer {@code pool} applies it. */
public interface Pooling extends Plugin {
  /** Reduces the given axes, which stay with size 1. */
  Node reduce(Options options, Node values, int... axes);

  /** What is true of it; symmetries and verdicts rely on this. */
  Set<Property> properties();

  /** A claim about a pooling. */
  enum Property {
    /** The result changes by at most a constant times the change in the values. */
    LIPSCHITZ,
    /** The order of the values does not matter. */
    PERMUTATION_INVARIANT,
    /** Every number of the input's domain is the result of some values. */
    ONTO,
    /** The result lies between the largest of the real values and that plus a constant. */
    NEAR_MAXIMUM
  }

  /**
   * A pooling with its options. It is no layer, so only the factory {@code pool} takes it.
   *
   * @param operator its name and options
   */
  record Spec(LayerSpec operator) {
    /** The pooling of this name. */
    public static Spec of(String name) {
      return new Spec(LayerSpec.of(name));
    }

    /** This pooling with an option that its plugin declares. */
    public <T> Spec with(Option<T> option, T value) {
      return new Spec(operator.with(option, value));
    }
  }
}
