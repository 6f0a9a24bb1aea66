package dev.argand.train;

import static dev.argand.core.graph.Primitive.Scan.Direction.BACKWARD;
import static dev.argand.core.graph.Primitive.Scan.Direction.FORWARD;
import static dev.argand.train.graph.GraphComparison.areAlike;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Graphs of the same shapes differ if anything in them does. */
class GraphComparisonTest {
  private static final Shape ROW = Shape.of(2);

  private static Graph graph(
      String variable, double constant, long noise, Scan.Direction direction, String step) {
    Node x = Node.input("x", Shape.of(3, 2), Domain.REAL);
    Node start =
        Node.variable(variable, ROW, Domain.REAL)
            .times(Node.constant(Tensor.real(ROW, 1, constant)))
            .plus(Node.noise(ROW, noise));
    Scan.Values run =
        Node.scan(
            3,
            direction,
            List.of(start),
            List.of(x),
            (carries, entries) ->
                new Scan.Values(
                    List.of(carries.getFirst().plus(entries.getFirst()).map(step)), List.of()));
    return new Graph(List.of(x), run.carries());
  }

  @Test
  void onlyTheSameStepsGiveAlikeGraphs() {
    Graph first = graph("w", 2, 1, FORWARD, "tanh(z)");
    assertThat(areAlike(first, graph("w", 2, 1, FORWARD, "tanh(z)"))).isTrue();
    assertThat(
            List.of(
                graph("v", 2, 1, FORWARD, "tanh(z)"),
                graph("w", 3, 1, FORWARD, "tanh(z)"),
                graph("w", 2, 2, FORWARD, "tanh(z)"),
                graph("w", 2, 1, BACKWARD, "tanh(z)"),
                graph("w", 2, 1, FORWARD, "sin(z)")))
        .noneMatch(other -> areAlike(first, other));
  }
}
