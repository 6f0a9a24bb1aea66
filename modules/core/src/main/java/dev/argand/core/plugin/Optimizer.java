package dev.argand.core.plugin;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import java.util.function.LongToDoubleFunction;

/**
 * Moves a weight against its gradient. A service: {@code optimizer: NAME} chooses it, and its
 * options are keys under {@code train}. Its nodes are compiled into the training step, and its
 * state goes into checkpoints.
 */
public interface Optimizer extends Plugin {
  /** The next value of one array of weights. */
  Node update(Step step);

  /** One step of one array of weights. */
  interface Step {
    /** The optimiser's options. */
    Options options();

    /** An option's value. */
    default <T> T get(Option<T> option) {
      return options().get(option);
    }

    /** The weights, real or complex. */
    Node weight();

    /** The batch's gradient, ∂L/∂Re + i ∂L/∂Im, after any clipping. */
    Node gradient();

    /** The learning rate that the schedule gives this step, as a scalar. */
    Node rate();

    /** A scalar that is worked out before each step, from the step's number, which starts at 1. */
    Node scalar(String name, LongToDoubleFunction ofStep);

    /** What the previous step {@linkplain #keep kept}, in the weights' shape; zero at first. */
    Node state(String name, Domain domain);

    /**
     * Keeps a state's next value, and gives that value. Parts that are nearly subnormal become
     * zero, since arithmetic on subnormal numbers is many times slower.
     */
    Node keep(Node state, Node next);
  }
}
