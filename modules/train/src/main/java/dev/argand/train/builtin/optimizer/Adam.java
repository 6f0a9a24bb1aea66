package dev.argand.train.builtin.optimizer;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Option;
import java.util.Map;

/** Adam, with the results of torch.optim.Adam, which keeps a second moment for each part. */
public class Adam extends AbstractPlugin implements Optimizer {
  public static final Option<Double> BETA2 = SharedOptions.fraction("beta2").orElse(0.999);
  public static final Option<Double> EPSILON =
      Option.number("epsilon").where(epsilon -> epsilon > 0, "a number above 0").orElse(1e-8);

  public Adam() {
    this("adam", "Adam, with a second moment for each real and imaginary part");
  }

  private Adam(String name, String summary) {
    super(name, summary, SharedOptions.MOMENTUM, BETA2, EPSILON, SharedOptions.WEIGHT_DECAY);
  }

  @Override
  public Node update(Step step) {
    return step.weight().minus(move(step, SharedOptions.penalizedGradient(step)));
  }

  /** The domain of the second moment: a complex one holds the moments of the two parts. */
  Domain secondMomentDomain(Node weight) {
    return weight.domain();
  }

  final Node move(Step step, Node gradient) {
    double beta1 = step.options().find(SharedOptions.MOMENTUM).orElse(0.9);
    double beta2 = step.get(BETA2);
    Node first = step.state("m", step.weight().domain());
    Node second = step.state("v", secondMomentDomain(step.weight()));
    boolean byPart = second.domain() == Domain.COMPLEX;
    Node square =
        gradient.map(
            byPart ? "re(z) * re(z) + i * (im(z) * im(z))" : "re(z) * re(z) + im(z) * im(z)");
    // StrictMath gives the same bits before and after the JIT.
    Node firstBias =
        step.scalar("first-bias", number -> 1 / (1 - StrictMath.pow(beta1, (double) number)));
    Node secondBias =
        step.scalar(
            "second-bias", number -> 1 / Math.sqrt(1 - StrictMath.pow(beta2, (double) number)));
    String ratio = "%1$s(m) / (c * sqrt(abs(%1$s(v))) + epsilon)";
    return Node.map(
        byPart
            ? "size * (" + ratio.formatted("re") + " + i * (" + ratio.formatted("im") + "))"
            : "size * (" + ratio.formatted("") + ")",
        Map.of(
            "m", step.keep(first, average(beta1, first, gradient)),
            "v", step.keep(second, average(beta2, second, square)),
            "size", step.rate().times(firstBias),
            "c", secondBias,
            "epsilon", Node.constant(step.get(EPSILON))));
  }

  private static Node average(double kept, Node old, Node fresh) {
    return Node.map(
        kept + " * old + " + (1 - kept) + " * fresh", Map.of("old", old, "fresh", fresh));
  }

  /** AdamW: the decay shrinks the weights directly, and stays out of the moments. */
  public static final class Decoupled extends Adam {
    public Decoupled() {
      super("adamw", "Adam with decoupled weight decay");
    }

    @Override
    public Node update(Step step) {
      double decay = step.options().find(SharedOptions.WEIGHT_DECAY).orElse(0.01);
      Node kept = step.rate().map("1 - " + decay + " * z");
      return step.weight().times(kept).minus(move(step, step.gradient()));
    }
  }

  /** One second moment, of |g|², for each complex weight. */
  public static final class PhaseInvariant extends Adam {
    public PhaseInvariant() {
      super("invariant-adam", "Adam whose step does not depend on a weight's phase");
    }

    @Override
    Domain secondMomentDomain(Node weight) {
      return Domain.REAL;
    }
  }
}
