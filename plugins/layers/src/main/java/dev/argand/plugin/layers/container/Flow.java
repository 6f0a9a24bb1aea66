package dev.argand.plugin.layers.container;

import static dev.argand.core.spec.LayerSpecs.FlowSpec.LEARN_TIME;
import static dev.argand.core.spec.LayerSpecs.FlowSpec.METHOD;
import static dev.argand.core.spec.LayerSpecs.FlowSpec.STEPS;
import static dev.argand.core.spec.LayerSpecs.FlowSpec.TIME;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs;
import dev.argand.core.spec.LayerSpecs.Solver;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** x(time) for x′ = f(x), in equal steps. Its inverse runs the time backward. */
public final class Flow extends AbstractPlugin implements Layer {

  public Flow() {
    super("flow", "x(time) for x' = f(x)", LayerSpecs.LAYERS, TIME, STEPS, METHOD, LEARN_TIME);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.FLOW);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    return new Integrator(context, 1).solve(x);
  }

  @Override
  public Node invert(LayerContext context, Node y) {
    return new Integrator(context, -1).solve(y);
  }

  /** Runs forward (direction 1) or backward (−1). */
  private record Integrator(LayerContext context, int direction) {
    private static final Formula SLOPE = Formula.parse("k");
    private static final Formula FOUR_SLOPES = Formula.parse("k1 + k4 + 2 * (k2 + k3)");

    Node solve(Node start) {
      return context.iterate(
          start,
          context.get(STEPS),
          x -> context.get(METHOD) == Solver.EULER ? advance(x, 1, field(x)) : rungeKutta(x));
    }

    private Node rungeKutta(Node x) {
      Node k1 = field(x);
      Node k2 = field(advance(x, 0.5, k1));
      Node k3 = field(advance(x, 0.5, k2));
      Node k4 = field(advance(x, 1, k3));
      return advance(x, 1.0 / 6, FOUR_SLOPES, Map.of("k1", k1, "k2", k2, "k3", k3, "k4", k4));
    }

    private Node field(Node x) {
      Node slope = Residual.change(context, x);
      if (x.domain().join(slope.domain()) != x.domain()) {
        throw new ArgandException("the input is real, but the inner layers give complex values");
      }
      return slope;
    }

    private Node advance(Node x, double steps, Node slope) {
      return advance(x, steps, SLOPE, Map.of("k", slope));
    }

    /** x + (the time of so many steps) · slope, as one map. */
    private Node advance(Node x, double steps, Formula slope, Map<String, Node> slopes) {
      Map<String, Node> values = new HashMap<>(slopes);
      values.put("z", x);
      double share = direction * steps / context.get(STEPS);
      double time = context.get(TIME);
      Formula span = Formula.of(share * time);
      if (context.get(LEARN_TIME)) {
        values.put(
            "t", context.parameter("time", Shape.of(1), Domain.REAL, Initializer.constant(time)));
        span = Formula.of(share).times(new Formula.Variable("t"));
      }
      return Node.map(Formula.z().plus(span.times(slope)), values);
    }
  }
}
