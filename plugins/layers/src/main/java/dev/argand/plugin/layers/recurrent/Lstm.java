package dev.argand.plugin.layers.recurrent;

import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A long short-term memory, with its gates in PyTorch's order. */
public final class Lstm extends Recurrent {
  public Lstm() {
    super("lstm", "A long short-term memory along the spatial axis", 4, List.of("h", "c"));
  }

  @Override
  List<Node> step(Node input, Node hidden, List<Node> states, UnaryOperator<Node> activation) {
    Node sums = input.plus(hidden);
    Node cell =
        Node.map(
            "forget * c + admit * candidate",
            Map.of(
                "admit", gate(share(sums, 0)),
                "forget", gate(share(sums, 1)),
                "candidate", activation.apply(share(sums, 2)),
                "c", states.get(1)));
    return List.of(gate(share(sums, 3)).times(activation.apply(cell)), cell);
  }
}
