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
  List<Node> step(
      List<Node> input, List<Node> hidden, List<Node> states, UnaryOperator<Node> activation) {
    Node cell =
        Node.map(
            "forget * c + admit * candidate",
            Map.of(
                "admit", gate(input.get(0), hidden.get(0)),
                "forget", gate(input.get(1), hidden.get(1)),
                "candidate", activation.apply(input.get(2).plus(hidden.get(2))),
                "c", states.get(1)));
    return List.of(gate(input.get(3), hidden.get(3)).times(activation.apply(cell)), cell);
  }
}
