package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.Gradients;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms that a matrix product takes for awkward sizes. */
class ProductFormsTest {
  @AfterEach
  void useTheUsualKernels() {
    System.clearProperty("argand.kernels");
  }

  /**
   * The rows fill no whole blocks. A tile that is not full leaves gaps among the terms of the
   * weights' gradient, and many positions make it take several passes.
   */
  @ParameterizedTest(name = "{0} rows, {1} positions, {2} samples, {3}, {4}")
  @CsvSource({
    "23, 3, 16, REAL, plain",
    "23, 3, 11, COMPLEX, plain",
    "19, 5, 17, REAL, plain",
    "101, 523, 1, REAL, plain",
    "23, 3, 11, REAL, generated"
  })
  void theLeftFactorIsReadWhereItLies(
      int rows, int positions, int samples, Domain domain, String tier) {
    System.setProperty("argand.kernels", tier);
    Node x = Node.input("x", Shape.of(32, positions), domain);
    Node weights = Node.variable("w", Shape.of(rows, 32), domain);
    String plan = check(x, List.of(weights), Node.contract("oi,it->ot", weights, x), samples);
    assertThat(plan).containsPattern("gemm_\\w+_by\\d");
  }

  /** The outputs of the wide layer fill the lanes, and then the terms of the narrow one. */
  @ParameterizedTest(name = "{0} samples, {1}")
  @CsvSource({"2, REAL", "2, COMPLEX", "3, REAL", "9, COMPLEX"})
  void aFewSamplesAreTheRowsOfLargeMatrices(int samples, Domain domain) {
    Node x = Node.input("x", Shape.of(150), domain);
    Node wide = Node.variable("wide", Shape.of(301, 150), domain);
    Node narrow = Node.variable("narrow", Shape.of(3, 301), domain);
    Node y = Node.contract("oi,i->o", narrow, Node.contract("oi,i->o", wide, x));
    String plan = check(x, List.of(wide, narrow), y, samples);
    if (samples == 2) {
      assertThat(plan).contains("1 of 2 samples that lie apart");
    }
  }

  @Test
  void rowsThatLieFarApartAreNotJoined() {
    Node x = Node.input("x", Shape.of(16, 64, 100_000), Domain.REAL);
    Node weights = Node.variable("w", Shape.of(512, 16), Domain.REAL);
    Node y = Node.contract("oi,ihw->ohw", weights, x.slice(2, 0, 3)).map("tanh(z)");
    Graph graph = new Graph(List.of(x), List.of(y));
    // Whole rows of 3, in as many strips as the processor's cache asks for.
    assertThat(RandomGraphTest.backend("vector").compile(graph, Precision.SINGLE, 1).explain(1))
        .containsPattern("=(24|48|96|192) ");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void samplesThatLieApartAreTransformedSortedAndLookedUp(int samples) {
    Node x = Node.input("x", Shape.of(150), Domain.REAL);
    Node weights = Node.variable("w", Shape.of(96, 150), Domain.REAL);
    Node hidden = Node.contract("oi,i->o", weights, x);
    Node sorted = hidden.gather(0, hidden.sortOrder(0));
    Node y = sorted.times(hidden).slice(0, 0, 16).fft(0);
    String plan = check(x, List.of(weights), y, samples);
    if (samples == 2) {
      assertThat(plan).contains("samples that lie apart");
    }
  }

  /** 130 columns leave a rest that is shorter than a vector, so it takes the last panel too. */
  @ParameterizedTest(name = "{0} outputs")
  @ValueSource(ints = {128, 130, 152})
  void theCopyOfALargeMatrixHasItsColumnsInPanels(int outputs) {
    Node x = Node.input("x", Shape.of(1100), Domain.REAL);
    Node weights = Node.variable("w", Shape.of(outputs, 1100), Domain.REAL);
    Node y = Node.contract("oi,i->o", weights, x);
    // The samples must fill no whole vectors, and processors differ in their width.
    assertThat(check(x, List.of(weights), y, 4) + check(x, List.of(weights), y, 6))
        .containsPattern("loop \\[\\d+, 1100, (8|16|32), 1]");
  }

  /** The last tile is not full, and the weights' gradient sums over steps and samples at once. */
  @ParameterizedTest
  @EnumSource
  void aFewSamplesOfARecurrenceLieApartInTwoTiles(Domain domain) {
    Node x = Node.input("x", Shape.of(9, 96), domain);
    Node weights = Node.variable("w", Shape.of(96, 96), domain);
    Primitive.Scan.Values run =
        Node.scan(
            9,
            Primitive.Scan.Direction.FORWARD,
            List.of(x.sum(0).reshape(Shape.of(96))),
            List.of(x),
            (states, entries) -> {
              Node sum =
                  Node.contract("oi,i->o", weights, states.getFirst()).plus(entries.getFirst());
              List<Node> next = List.of(sum.map("z / (9 + 9 * abs(z))"));
              return new Primitive.Scan.Values(next, next);
            });
    assertThat(check(x, List.of(weights), run.outputs().getFirst(), 3))
        .contains("2 of 2 samples that lie apart");
  }

  /** Rows of 3 lie 4 apart. From 16 channels on, a complex product is three real ones. */
  @ParameterizedTest(name = "{0} channels, {1}")
  @CsvSource({"16, REAL", "8, COMPLEX", "16, COMPLEX"})
  @DisabledOnOs(architectures = "aarch64", disabledReason = "three doubles fill a vector there")
  void shortRowsAreMultipliedAcrossTheirGaps(int channels, Domain domain) {
    Node x = Node.input("x", Shape.of(40, 20, 4), domain);
    Node weights = Node.variable("w", Shape.of(channels, 40), domain);
    Node y = Node.contract("oi,ihw->ohw", weights, x.slice(2, 0, 3)).map("z / (1 + abs(z))");
    assertThat(check(x, List.of(weights), y, 1)).contains("N=79");
  }

  /** Compares a value and its gradients with the definitions, and gives the plan. */
  private static String check(Node x, List<Node> variables, Node y, int samples) {
    List<Node> outputs =
        new ArrayList<>(Gradients.of(y.map("abs(z)^2").sumAll().meanOverBatch(), variables));
    outputs.add(y);
    Executable executable =
        RandomGraphTest.backend("vector")
            .compile(new Graph(List.of(x), outputs), Precision.DOUBLE, 2);
    RandomGraph random = new RandomGraph(1);
    Map<String, Tensor> values = new HashMap<>();
    values.put("x", random.gaussian(x.shape().prepend(samples), x.domain(), 1));
    for (Node variable : variables) {
      String name = RandomGraph.name(variable);
      values.put(name, random.gaussian(variable.shape(), variable.domain(), 1));
      executable.set(name, values.get(name));
    }
    List<Tensor> found = executable.run(values.get("x"));
    NaiveEvaluator definitions = new NaiveEvaluator(values, samples);
    for (int index = 0; index < outputs.size(); index++) {
      RandomGraphTest.assertClose(
          "output " + index, found.get(index), definitions.evaluate(outputs.get(index)));
    }
    return executable.explain(samples);
  }
}
