package dev.argand.train;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.backend.Executable;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Graph.Update;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Options;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** SGD and the Adams as graph updates, with the results of torch.optim. */
final class UpdateRule {
  // No weight's key starts with this mark.
  private static final String PREFIX = "@";
  private static final String STEP_SIZE = PREFIX + "step-size";
  private static final String CORRECTION = PREFIX + "correction";
  private static final String KEPT = PREFIX + "kept";

  private final Optimizer optimizer;
  private final double momentum;
  private final double beta2;
  private final double epsilon;
  private final double decay;
  private final double clip;
  private final double tiny;

  UpdateRule(Options options, Precision precision) {
    optimizer = options.get(Keys.OPTIMIZER);
    momentum = options.find(Keys.MOMENTUM).orElse(optimizer == Optimizer.SGD ? 0 : 0.9);
    beta2 = options.get(Keys.BETA2);
    epsilon = options.get(Keys.EPSILON);
    decay = options.find(Keys.WEIGHT_DECAY).orElse(optimizer == Optimizer.ADAMW ? 0.01 : 0);
    clip = options.find(Keys.CLIP).orElse(Double.POSITIVE_INFINITY);
    // Arithmetic on subnormal numbers is many times slower, and Java cannot switch them off.
    tiny = 1e6 * precision.minNormal();
  }

  /** Sets the scalars for a step, counted from 0. */
  void prepare(Executable executable, long step, double rate) {
    if (optimizer.isAdam()) {
      executable.set(STEP_SIZE, rate / (1 - StrictMath.pow(momentum, step + 1.0)));
      executable.set(CORRECTION, 1 / Math.sqrt(1 - StrictMath.pow(beta2, step + 1.0)));
    } else {
      executable.set(STEP_SIZE, rate);
    }
    if (optimizer == Optimizer.ADAMW) {
      executable.set(KEPT, 1 - rate * decay);
    }
  }

  /** The updates for gradients that have yet to be multiplied by {@code scale}. */
  List<Update> updates(Map<String, Node> weights, List<Node> gradients, Node scale) {
    Node factor = Double.isFinite(clip) ? clipped(gradients, scale) : scale;
    Map<String, Node> scalars =
        Map.of("s", factor, "r", scalar(STEP_SIZE), "c", scalar(CORRECTION), "k", scalar(KEPT));
    Formula gradient =
        Formula.parse(
            decay == 0 || optimizer == Optimizer.ADAMW ? "s * g" : "s * g + " + decay + " * w");
    List<Update> updates = new ArrayList<>();
    int index = 0;
    for (Map.Entry<String, Node> weight : weights.entrySet()) {
      Map<String, Node> values = new HashMap<>(scalars);
      values.put("w", weight.getValue());
      values.put("g", gradients.get(index++));
      Formula next = new Parts(weight.getKey(), values, updates).next(gradient);
      updates.add(update(weight.getValue(), Node.map(next, values)));
    }
    return updates;
  }

  private Node clipped(List<Node> gradients, Node scale) {
    List<Node> squares =
        gradients.stream()
            .map(each -> Loss.square(each.times(scale)).sumAll().withRank(1))
            .toList();
    return Node.map(
        "s * min(1, " + clip + " / (sqrt(abs(n)) + 1e-6))",
        Map.of("s", scale, "n", Node.concat(0, squares).sumAll()));
  }

  private static Node scalar(String name) {
    return Node.variable(name, Shape.SCALAR, Domain.REAL);
  }

  private static Update update(Node variable, Node value) {
    Node stretched = value.broadcastTo(variable.shape());
    return new Update(
        variable, variable.domain() == Domain.REAL ? stretched : stretched.toComplex());
  }

  /** One weight's moments and next value. */
  private final class Parts {
    private final String key;
    private final Map<String, Node> values;
    private final List<Update> updates;
    private final Node weight;

    Parts(String key, Map<String, Node> values, List<Update> updates) {
      this.key = key;
      this.values = values;
      this.updates = updates;
      this.weight = Objects.requireNonNull(values.get("w"));
    }

    Formula next(Formula gradient) {
      Domain domain = weight.domain();
      Formula move;
      if (!optimizer.isAdam()) {
        move = momentum == 0 ? gradient : moment("m", domain, momentum, gradient);
      } else {
        Formula first = moment("m", domain, momentum, Formula.of(1 - momentum).times(gradient));
        Formula fresh = Formula.of(1 - beta2);
        if (domain == Domain.COMPLEX && optimizer != Optimizer.INVARIANT_ADAM) {
          Formula second =
              moment("v", domain, beta2, byPart(gradient, domain, g -> fresh.times(g).times(g)));
          move =
              join(
                  normalized(first.apply(Op.RE), second.apply(Op.RE)),
                  normalized(first.apply(Op.IM), second.apply(Op.IM)));
        } else {
          Formula square = Loss.square(gradient, domain);
          move = normalized(first, moment("v", Domain.REAL, beta2, fresh.times(square)));
        }
      }
      return Formula.parse(optimizer == Optimizer.ADAMW ? "k * w - r * move" : "w - r * move")
          .substitute("move", move);
    }

    /** Declares a decaying sum, and gives the name of its new value. */
    private Formula moment(String name, Domain domain, double kept, Formula added) {
      Node old = Node.variable(PREFIX + name + "." + key, weight.shape(), domain);
      values.put(name, old);
      Formula sum = Formula.of(kept).times(new Formula.Variable(name)).plus(added);
      Node next = Node.map(byPart(sum, domain, this::flushed), values);
      updates.add(update(old, next));
      values.put(name, next);
      return new Formula.Variable(name);
    }

    private Formula flushed(Formula part) {
      return Formula.where(
          Formula.call(Op.LESS, part.apply(Op.ABS), Formula.of(tiny)), Formula.of(0), part);
    }

    private Formula normalized(Formula first, Formula second) {
      return first.over(
          Formula.parse("c * sqrt(abs(second)) + " + epsilon).substitute("second", second));
    }

    private static Formula byPart(Formula value, Domain domain, UnaryOperator<Formula> function) {
      return domain == Domain.REAL
          ? function.apply(value)
          : join(function.apply(value.apply(Op.RE)), function.apply(value.apply(Op.IM)));
    }

    private static Formula join(Formula re, Formula im) {
      return re.plus(Formula.i().times(im));
    }
  }
}
