package dev.argand.plugin.layers.recurrent;

import static dev.argand.core.spec.LayerSpecs.LruSpec.MAX_PHASE;
import static dev.argand.core.spec.LayerSpecs.LruSpec.MAX_RADIUS;
import static dev.argand.core.spec.LayerSpecs.LruSpec.MIN_RADIUS;
import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.UNITS;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;

/**
 * A linear recurrent unit: h ← λ h + √(1 − |λ|²) B x and y = C h + D x, with diagonal λ and D. A
 * pole is λ = exp(−exp ν + i exp θ), so no weights can make it unstable.
 */
public final class Lru extends AbstractPlugin implements Layer {
  public Lru() {
    super(
        "lru",
        "A diagonal complex state-space layer along the spatial axis",
        UNITS,
        MIN_RADIUS,
        MAX_RADIUS,
        MAX_PHASE);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Recurrent.checkOneAxis(x);
    context.declare(Symmetry.NONE);
    context.declare(List.of(Reach.CAUSAL));
    if (context.get(MAX_PHASE) <= 0) {
      throw new ArgandException("max-phase must be above 0, not " + context.get(MAX_PHASE));
    }
    int units = context.get(UNITS);
    int channels = x.shape().get(0);
    Shape state = Shape.of(units);
    Node decay = context.parameter("nu_log", state, Domain.REAL, onRing(context));
    Node angle =
        context.parameter(
            "theta_log",
            state,
            Domain.REAL,
            drawn(share -> Math.log(share * context.get(MAX_PHASE))));
    Node into =
        context.parameter(
            "B", Shape.of(units, channels), Domain.COMPLEX, Initializer.normal(1.0 / channels));
    // Taking the real part halves the power.
    double gain = x.domain() == Domain.REAL ? 2 : 1;
    Node from =
        context.parameter(
            "C", Shape.of(channels, units), Domain.COMPLEX, Initializer.normal(gain / units));
    Node direct = context.parameter("D", Shape.of(channels), x.domain(), Initializer.normal(1));

    Node pole = Node.map("exp(i * exp(theta) - exp(nu))", Map.of("nu", decay, "theta", angle));
    Node scale = decay.map("sqrt(abs(expm1(-2 * exp(z))))");
    Node drive = Node.contract("ui,it->tu", into.times(scale.withRank(2)), x);
    Scan.Values run =
        Node.scan(
            x.shape().get(1),
            Scan.Direction.FORWARD,
            List.of(context.carried("h", state, Domain.COMPLEX)),
            List.of(drive),
            (states, entries) -> {
              List<Node> next =
                  List.of(
                      Node.map(
                          "p * h + u",
                          Map.of("p", pole, "h", states.getFirst(), "u", entries.getFirst())));
              return new Scan.Values(next, next);
            });
    context.carry("h", run.carries().getFirst());
    Node read = Node.contract("ou,tu->ot", from, run.outputs().getFirst());
    return Node.map(
        x.domain() == Domain.REAL ? "re(y) + d * x" : "y + d * x",
        Map.of("y", read, "d", direct.withRank(2), "x", x));
  }

  /** The ν of poles that are spread evenly over the area of a ring. */
  private static Initializer onRing(LayerContext context) {
    double inner = context.get(MIN_RADIUS);
    double outer = context.get(MAX_RADIUS);
    if (inner < 0 || inner > outer || outer <= 0 || outer >= 1) {
      throw new ArgandException(
          "the poles start between min-radius and max-radius, which must be in that order, from 0 to below 1, and not both 0, but they are %s and %s"
              .formatted(inner, outer));
    }
    return drawn(share ->
        Math.log(-0.5 * Math.log(inner * inner + share * (outer * outer - inner * inner))));
  }

  /** A function of uniform numbers in (0, 1]. */
  private static Initializer drawn(DoubleUnaryOperator function) {
    return (shape, _, random) ->
        Tensor.generateReal(shape, _ -> function.applyAsDouble(1 - random.nextDouble()));
  }
}
