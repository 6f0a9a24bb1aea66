package dev.argand.plugin.layers.container;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;
import java.util.stream.IntStream;

/**
 * Applies the same layers again and again, and gives every state along a new first spatial axis.
 */
public final class Rollout extends AbstractPlugin implements Layer {
  public Rollout() {
    super(
        "rollout",
        "The states after each of some steps of the same layers",
        LayerSpecs.ROLLOUT_STEPS,
        LayerSpecs.LAYERS);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Node states =
        context.trajectory(x, context.get(LayerSpecs.ROLLOUT_STEPS), state -> step(context, state));
    int[] channelsFirst =
        IntStream.range(0, states.shape().rank()).map(axis -> axis < 2 ? 1 - axis : axis).toArray();
    return states.permute(channelsFirst);
  }

  private static Node step(LayerContext context, Node state) {
    Node next = context.apply(context.get(LayerSpecs.LAYERS), state);
    if (!next.shape().equals(state.shape()) || next.domain() != state.domain()) {
      throw new ArgandException(
          "a step must give a state like its input, %s %s, but the inner layers give %s %s"
              .formatted(state.domain(), state.shape(), next.domain(), next.shape()));
    }
    return next;
  }
}
