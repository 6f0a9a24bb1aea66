package dev.argand.plugin.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.compiler.Executables;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import dev.argand.plugin.vector.codegen.Species;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The interpreter runs the generated kernels' operations at widths that this machine may lack. */
class VectorWidthsTest {
  private static final int STEPS = 3;

  @AfterEach
  void useTheUsualTier() {
    System.clearProperty("argand.kernels");
  }

  /** How a loop is laid into vectors depends on its cost, so the formula grows. */
  @ParameterizedTest
  @ValueSource(ints = {2, 4, 8})
  void aStateOfOverlappingVectorsAdvancesOnceInEachStep(int lanes) {
    System.setProperty("argand.kernels", "interpreted");
    Tensor start = Tensor.generateReal(Shape.of(1, lanes + 1), at -> 0.1 * (at + 1));
    for (int depth = 1; depth <= 8; depth++) {
      double[] expected = start.toDoubles();
      for (int count = 0; count < STEPS * depth; count++) {
        Arrays.setAll(expected, at -> Math.tanh(expected[at] + 0.001));
      }
      String formula = "tanh(".repeat(depth) + "z" + " + 0.001)".repeat(depth);
      assertThat(iterate(formula, start, lanes).toDoubles())
          .as(formula)
          .containsExactly(expected, within(1e-9));
    }
  }

  private static Tensor iterate(String formula, Tensor start, int lanes) {
    Node x = Node.input("x", start.shape().from(1), Domain.REAL);
    Scan.Values run =
        Node.scan(
            STEPS,
            Scan.Direction.FORWARD,
            List.of(x),
            List.of(),
            (states, _) -> new Scan.Values(List.of(states.getFirst().map(formula)), List.of()));
    VectorTarget target = new VectorTarget(new Species(Precision.DOUBLE, lanes));
    return Executables.compile(new Graph(List.of(x), run.carries()), target, 1)
        .run(start)
        .getFirst();
  }
}
