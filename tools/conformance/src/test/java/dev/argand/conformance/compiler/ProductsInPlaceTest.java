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
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Matrix products that read their left factor where it lies, and not from a packed copy. */
class ProductsInPlaceTest {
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
  void aLayerAndItsGradientFollowTheDefinitions(
      int rows, int positions, int samples, Domain domain, String tier) {
    System.setProperty("argand.kernels", tier);
    RandomGraph random = new RandomGraph(1);
    Node x = Node.input("x", Shape.of(32, positions), domain);
    Node weights = Node.variable("w", Shape.of(rows, 32), domain);
    Node y = Node.contract("oi,it->ot", weights, x);
    Node loss = y.map("abs(z)^2").sumAll().meanOverBatch();
    List<Node> outputs = List.of(y, Gradients.of(loss, List.of(weights)).getFirst());
    Tensor input = random.gaussian(x.shape().prepend(samples), domain, 1);
    Tensor matrix = random.gaussian(weights.shape(), domain, 1);

    Executable executable =
        RandomGraphTest.backend("vector")
            .compile(new Graph(List.of(x), outputs), Precision.DOUBLE, 2);
    executable.set("w", matrix);
    assertThat(executable.explain(samples)).containsPattern("gemm_\\w+_by\\d");
    List<Tensor> found = executable.run(input);
    NaiveEvaluator definitions = new NaiveEvaluator(Map.of("x", input, "w", matrix), samples);
    for (int index = 0; index < outputs.size(); index++) {
      RandomGraphTest.assertClose(
          "output " + index, found.get(index), definitions.evaluate(outputs.get(index)));
    }
  }
}
