package dev.argand.conformance.compiler;

import static dev.argand.conformance.compiler.RandomGraphTest.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import dev.argand.compiler.Gradients;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the random graphs do not show of scans: their plans, their decomposition and their refusals.
 */
final class ScanTest {
  private static final Node WEIGHT = Node.variable("w", Shape.of(20, 20), Domain.REAL);

  private static Scan.Values recurrence(Node x, UnaryOperator<Node> activation) {
    Node zeros = Node.constant(0).broadcastTo(x.shape().from(1));
    return Node.scan(
        x.shape().get(0),
        Scan.Direction.FORWARD,
        List.of(zeros),
        List.of(x),
        (states, entries) -> {
          List<Node> next =
              List.of(
                  activation.apply(
                      Node.contract("oi,i->o", WEIGHT, states.getFirst())
                          .plus(entries.getFirst())));
          return new Scan.Values(next, next);
        });
  }

  private static String trainingPlan(int steps) {
    Node x = Node.input("x", Shape.of(steps, 20), Domain.REAL);
    Node loss = recurrence(x, sum -> sum.map("tanh(z)")).carries().getFirst().sumAll();
    Graph graph = new Graph(List.of(x), Gradients.of(loss, List.of(WEIGHT)));
    return RandomGraphTest.backend("vector").compile(graph, Precision.SINGLE, 1).explain(16);
  }

  @Test
  void thePlanDoesNotGrowWithTheLengthAndOneProductGivesAWeightsGradient() {
    String plan = trainingPlan(3000);
    assertThat(plan)
        .hasLineCount((int) trainingPlan(30).lines().count())
        .contains("for each of 3000 steps")
        // All steps of a tile, which has as many samples as the processor has lanes.
        .containsPattern("M=20 N=20 K=(12|24|48)000");
  }

  @Test
  void aLongScanIsRecomputedInChunks() {
    assertThat(trainingPlan(250_000)).contains("for each of 500 steps").doesNotContain("K=4000000");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void unrollingAndSecondDerivativesKeepTheValues(int seed) {
    RandomGraph graph = new RandomGraph(seed, true);
    Graph looped = withDerivatives(graph, graph.loss);
    Graph unrolled = looped.unrolled();
    assertThat(unrolled.nodes()).noneMatch(node -> node.primitive() instanceof Scan);
    // Here the loop is written out before it is differentiated.
    Graph plain = withDerivatives(graph, unrolled.outputs().getFirst());
    List<Tensor> expected = run(plain, graph);
    for (Graph each : List.of(looped, unrolled)) {
      Streams.forEachPair(
          run(each, graph).stream(),
          expected.stream(),
          (found, wanted) -> assertClose("output", found, wanted));
    }
  }

  private static Graph withDerivatives(RandomGraph graph, Node loss) {
    List<Node> first = Gradients.of(loss, graph.variables);
    Node norm =
        first.stream().map(each -> each.map("abs(z)^2").sumAll()).reduce(Node::plus).orElseThrow();
    return new Graph(
        List.of(graph.input),
        Stream.of(List.of(loss), first, Gradients.of(norm, graph.variables))
            .flatMap(List::stream)
            .toList());
  }

  /** The results of a later run, in which anything left over from earlier ones would show. */
  static List<Tensor> run(Graph graph, RandomGraph data) {
    try (Executable executable =
        RandomGraphTest.backend("scalar").compile(graph, Precision.DOUBLE, 1)) {
      executable.variables().forEach(name -> executable.set(name, data.values.get(name)));
      var _ = executable.run(data.values.get("x"));
      RandomGraphTest.runOneMoreSample(executable, data.values.get("x"));
      return executable.run(data.values.get("x"));
    }
  }

  @ParameterizedTest(name = "{0} of {1}, {2} samples")
  @CsvSource({
    "product, conj(z), 1",
    "product, re(z), 16",
    "gradient, conj(z), 1",
    "gradient, re(z), 16",
    "scan, re(z), 1",
    "scan, -z, 16",
    "transform, conj(z), 1"
  })
  void eachStepSeesItsOwnSliceThroughAViewAndAFormulaThatCostsNothing(
      String user, String formula, int samples) {
    Node x = Node.input("x", Shape.of(3, 640), Domain.COMPLEX);
    Node steps =
        Node.scan(
                3,
                Scan.Direction.FORWARD,
                List.of(),
                List.of(x),
                (_, entries) -> {
                  Node rows = entries.getFirst().reshape(Shape.of(20, 32)).map(formula);
                  Node result =
                      switch (user) {
                        case "product" -> Node.contract("oi,it->ot", WEIGHT, rows);
                        case "gradient" -> Node.contract("it,jt->ij", rows, rows);
                        case "scan" -> sumByScan(rows);
                        default -> rows.fft(0);
                      };
                  return new Scan.Values(List.of(), List.of(result));
                })
            .outputs()
            .getFirst();
    RandomGraph random = new RandomGraph(1);
    Tensor weights = random.gaussian(WEIGHT.shape(), Domain.REAL, 1);
    Tensor batch = random.gaussian(x.shape().prepend(samples), Domain.COMPLEX, 1);
    Executable executable =
        RandomGraphTest.backend("vector")
            .compile(new Graph(List.of(x), List.of(steps)), Precision.SINGLE, 1);
    executable.variables().forEach(name -> executable.set(name, weights));
    assertClose(
        user,
        executable.run(batch).getFirst(),
        new NaiveEvaluator(Map.of("x", batch, "w", weights), samples).evaluate(steps));
  }

  private static Node sumByScan(Node rows) {
    return Node.scan(
            rows.shape().get(0),
            Scan.Direction.FORWARD,
            List.of(rows.sum(0).reshape(rows.shape().from(1))),
            List.of(rows),
            (totals, entries) ->
                new Scan.Values(List.of(totals.getFirst().plus(entries.getFirst())), List.of()))
        .carries()
        .getFirst();
  }

  @Test
  void aBodyMaySumOverTheBatch() {
    Node x = Node.input("x", Shape.of(2), Domain.REAL);
    Node last =
        Node.scan(
                2,
                Scan.Direction.FORWARD,
                List.of(Node.constant(1)),
                List.of(x),
                (states, entries) ->
                    new Scan.Values(
                        List.of(states.getFirst().times(entries.getFirst()).sumOverBatch()),
                        List.of()))
            .carries()
            .getFirst();
    Executable executable =
        RandomGraphTest.backend("scalar")
            .compile(new Graph(List.of(x), List.of(last)), Precision.DOUBLE, 1);
    assertThat(executable.run(Tensor.real(Shape.of(2, 2), 1, 2, 3, 5)).getFirst().re(0))
        .isEqualTo((1 + 3) * (2 + 5));
  }

  @Test
  void aCarryMustKeepItsDomain() {
    Node x = Node.input("x", Shape.of(3, 20), Domain.COMPLEX);
    assertThatThrownBy(() -> recurrence(x, sum -> sum))
        .hasMessageContaining("carry 0 starts as real [20], but a step makes it complex [20]");
  }
}
