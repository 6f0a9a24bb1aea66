package dev.argand.plugin.layers.recurrent;

import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A gated recurrent unit, with the reset gate applied after the product as in PyTorch. */
public final class Gru extends Recurrent {
  public Gru() {
    super("gru", "A gated recurrent unit along the spatial axis", 3, List.of("h"));
  }

  @Override
  List<Node> step(Node input, Node hidden, List<Node> states, UnaryOperator<Node> activation) {
    Node reset = gate(share(input, 0).plus(share(hidden, 0)));
    Node update = gate(share(input, 1).plus(share(hidden, 1)));
    Node candidate =
        activation.apply(
            Node.map("a + r * b", Map.of("a", share(input, 2), "r", reset, "b", share(hidden, 2))));
    return List.of(
        Node.map("n + u * (h - n)", Map.of("n", candidate, "u", update, "h", states.getFirst())));
  }
}
