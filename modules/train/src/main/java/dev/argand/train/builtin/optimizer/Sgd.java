package dev.argand.train.builtin.optimizer;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Optimizer;
import java.util.Map;

/** Stochastic gradient descent, with the results of torch.optim.SGD. */
public class Sgd extends AbstractPlugin implements Optimizer {
  private final double usualMomentum;

  public Sgd() {
    this("sgd", "Stochastic gradient descent", 0);
  }

  private Sgd(String name, String summary, double usualMomentum) {
    super(name, summary, SharedOptions.MOMENTUM, SharedOptions.WEIGHT_DECAY);
    this.usualMomentum = usualMomentum;
  }

  @Override
  public Node update(Step step) {
    double momentum = step.options().find(SharedOptions.MOMENTUM).orElse(usualMomentum);
    Node move = SharedOptions.penalizedGradient(step);
    if (momentum > 0) {
      Node velocity = step.state("m", step.weight().domain());
      move = step.keep(velocity, velocity.times(momentum).plus(move));
    }
    return Node.map(
        "w - rate * move", Map.of("w", step.weight(), "rate", step.rate(), "move", move));
  }

  /** The same with a momentum of 0.9 unless another is given. */
  public static final class WithMomentum extends Sgd {
    public WithMomentum() {
      super("momentum", "Stochastic gradient descent with momentum", 0.9);
    }
  }
}
