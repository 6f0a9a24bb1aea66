package dev.argand.nn.tracing;

import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The next values of a model's state. A layer that is applied several times in a step updates its
 * state as often, each time from where the last application left it.
 */
public final class StateUpdates {
  private final Map<Node, Node> next = new LinkedHashMap<>();
  private final Map<Node, Integer> measurements = new HashMap<>();

  /** The variable's value after the updates so far. */
  public Node current(Node variable) {
    return next.getOrDefault(variable, variable);
  }

  public void set(Node variable, Node value) {
    next.put(variable, value);
  }

  public void moveToward(Node variable, Node measured, double share) {
    set(
        variable,
        share == 1
            ? measured
            : Node.map(
                "(1 - share) * old + share * new",
                Map.of("old", current(variable), "new", measured, "share", Node.constant(share))));
  }

  /** Makes the next value the plain average of all that were measured in this step. */
  public void average(Node variable, Node measured) {
    moveToward(variable, measured, 1.0 / measurements.merge(variable, 1, Integer::sum));
  }

  public List<Graph.Update> toList() {
    return next.entrySet().stream()
        .map(update -> new Graph.Update(update.getKey(), update.getValue()))
        .toList();
  }
}
