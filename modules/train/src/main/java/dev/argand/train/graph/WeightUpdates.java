package dev.argand.train.graph;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongToDoubleFunction;

/** An optimiser's updates of all weights, with the variables that they need. */
final class WeightUpdates {
  // No weight's key starts with this mark.
  private static final String PREFIX = "@";
  private static final String RATE = PREFIX + "rate";

  private record Scalar(Node variable, String name, LongToDoubleFunction ofStep) {}

  private final Configured<Optimizer> optimizer;
  private final Optional<Double> clip;
  private final Node smallestKept;
  private final Node rate = Node.variable(RATE, Shape.SCALAR, Domain.REAL);
  private final List<Scalar> scalars = new ArrayList<>();

  WeightUpdates(Settings settings, Precision precision) {
    optimizer = settings.optimizer();
    clip = settings.find(Keys.CLIP);
    smallestKept = Node.constant(1e6 * precision.minNormal());
  }

  /** Sets the scalars for a step, counted from 0. It allocates nothing. */
  void prepare(Executable executable, long step, double learningRate) {
    Set<String> read = executable.variables();
    if (read.contains(RATE)) {
      executable.set(RATE, learningRate);
    }
    for (int at = 0; at < scalars.size(); at++) {
      Scalar scalar = scalars.get(at);
      if (read.contains(scalar.name)) {
        executable.set(scalar.name, scalar.ofStep.applyAsDouble(step + 1));
      }
    }
  }

  /** The updates, for gradients that have yet to be multiplied by {@code scale}. */
  List<Graph.Update> of(Map<String, Node> weights, List<Node> gradients, Node scale) {
    Node factor = clip.map(most -> clipped(gradients, scale, most)).orElse(scale);
    List<Graph.Update> updates = new ArrayList<>();
    Iterator<Node> gradient = gradients.iterator();
    weights.forEach((key, weight) -> {
      WeightStep step = new WeightStep(key, weight, gradient.next().times(factor), updates);
      Optimizer plugin = optimizer.plugin();
      updates.add(PluginCalls.of(plugin, () -> update(weight, plugin.update(step))));
    });
    return updates;
  }

  private static Node clipped(List<Node> gradients, Node scale, double most) {
    List<Node> squares =
        gradients.stream()
            .map(
                each -> each.times(scale).map("re(z) * re(z) + im(z) * im(z)").sumAll().withRank(1))
            .toList();
    // Where the squares overflow, the product is not a number and the run stops.
    return Node.map(
        "scale * min(1, most / (sqrt(abs(energy)) + 1e-6)) + (energy - energy)",
        Map.of(
            "scale",
            scale,
            "most",
            Node.constant(most),
            "energy",
            Node.concat(0, squares).sumAll()));
  }

  private static Graph.Update update(Node variable, Node value) {
    if (variable.domain() == Domain.REAL && value.domain() == Domain.COMPLEX) {
      throw new ArgandException(
          "the optimiser gives complex values for real ones; log and sqrt are complex unless their argument is abs(...)");
    }
    Node full = value.broadcastTo(variable.shape());
    return new Graph.Update(variable, variable.domain() == Domain.REAL ? full : full.toComplex());
  }

  /** What the optimiser sees of one array of weights. */
  private final class WeightStep implements Optimizer.Step {
    private final String key;
    private final Node weight;
    private final Node gradient;
    private final List<Graph.Update> updates;
    private final Map<String, Node> states = new HashMap<>();

    WeightStep(String key, Node weight, Node gradient, List<Graph.Update> updates) {
      this.key = key;
      this.weight = weight;
      this.gradient = gradient;
      this.updates = updates;
    }

    @Override
    public Options options() {
      return optimizer.options();
    }

    @Override
    public Node weight() {
      return weight;
    }

    @Override
    public Node gradient() {
      return gradient;
    }

    @Override
    public Node rate() {
      return rate;
    }

    @Override
    public Node scalar(String name, LongToDoubleFunction ofStep) {
      String own = PREFIX + PREFIX + name;
      for (Scalar known : scalars) {
        if (known.name.equals(own)) {
          return known.variable;
        }
      }
      scalars.add(new Scalar(Node.variable(own, Shape.SCALAR, Domain.REAL), own, ofStep));
      return scalars.getLast().variable;
    }

    @Override
    public Node state(String name, Domain domain) {
      return states.computeIfAbsent(
          name, _ -> Node.variable(PREFIX + name + "." + key, weight.shape(), domain));
    }

    @Override
    public Node keep(Node state, Node next) {
      checkArgument(states.containsValue(state), "%s is no state of this step", state);
      String flushed = "where(abs(%1$s(z)) < smallest, 0, %1$s(z))";
      Node kept =
          Node.map(
              next.domain() == Domain.REAL
                  ? flushed.formatted("")
                  : flushed.formatted("re") + " + i * " + flushed.formatted("im"),
              Map.of("z", next, "smallest", smallestKept));
      updates.add(update(state, kept));
      return kept;
    }
  }
}
