package dev.argand.nn.tracing;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Formula.Interval;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Derives limits on a real value from the last steps that made it, whatever the data and weights.
 */
public final class Ranges {
  private static final int MOST_STEPS_BACK = 40;

  private final Map<Node, Interval> known = new HashMap<>();

  private Ranges() {}

  public static Interval of(Node value) {
    return new Ranges().range(value, MOST_STEPS_BACK);
  }

  /** The argument of a log1p in this step that can fall below −1, where it has no real value. */
  public static Optional<Formula> undefinedLogarithm(Node step) {
    if (!(step.primitive() instanceof Primitive.Elementwise(Formula formula, List<String> names))) {
      return Optional.empty();
    }
    return formula.terms().stream()
        .filter(term -> term instanceof Formula.Call call && call.op() == Op.LOG1P)
        .map(term -> term.arguments().getFirst())
        .filter(argument -> new Ranges().range(argument, names, step, MOST_STEPS_BACK).low() < -1)
        .findFirst();
  }

  private Interval range(Node node, int steps) {
    if (steps == 0 || node.domain() == Domain.COMPLEX) {
      return Interval.ALL;
    }
    Interval range = known.get(node);
    if (range == null) {
      range = derive(node, steps - 1);
      known.put(node, range);
    }
    return range;
  }

  private Interval derive(Node node, int steps) {
    return switch (node.primitive()) {
      case Primitive.Elementwise(Formula formula, List<String> names) ->
          range(formula, names, node, steps);
      case Primitive.View _,
          Primitive.Reshape _,
          Primitive.Concat _,
          Primitive.Max _,
          Primitive.Detach _ ->
          union(node.inputs(), steps);
      case Primitive.Sum _ -> {
        Interval each = union(node.inputs(), steps);
        int terms = node.inputs().getFirst().shape().size() / node.shape().size();
        yield new Interval(terms * each.low(), terms * each.high());
      }
      default -> Interval.ALL;
    };
  }

  private Interval range(Formula formula, List<String> names, Node node, int steps) {
    Map<Formula, Formula> limited = new HashMap<>();
    Map<String, Domain> domains = new HashMap<>();
    for (int index = 0; index < names.size(); index++) {
      Node input = node.inputs().get(index);
      Formula variable = new Formula.Variable(names.get(index));
      limited.put(variable, range(input, steps).clamp(variable));
      domains.put(names.get(index), input.domain());
    }
    return formula.replace(limited).range(domains);
  }

  private Interval union(List<Node> values, int steps) {
    return values.stream()
        .map(value -> range(value, steps))
        .reduce((a, b) -> new Interval(Math.min(a.low(), b.low()), Math.max(a.high(), b.high())))
        .orElseThrow();
  }
}
