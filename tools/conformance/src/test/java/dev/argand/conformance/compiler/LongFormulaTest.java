package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.compiler.Gradients;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Formulas and graphs at the stated limits compile, and give the right values. */
class LongFormulaTest {
  private static final Node X = Node.input("x", Shape.SCALAR, Domain.REAL);
  private static final double AT = 0.25;

  @Test
  void aSumOfAThousandTermsHasItsGradient() {
    String sum = tree(1, 1051, "+", k -> "sin(" + k + " * z)");
    double expected = IntStream.rangeClosed(1, 1050).mapToDouble(k -> k * Math.cos(k * AT)).sum();
    assertThat(slope("scalar", sum)).isCloseTo(expected, within(1e-8));
  }

  @Test
  void theDeepestNestingHasItsGradient() {
    double value = AT;
    double expected = 1;
    for (int level = 0; level < 198; level++) {
      expected /= 1 + value * value;
      value = Math.atan(value);
    }
    assertThat(slope("scalar", "arctan(".repeat(198) + "z" + ")".repeat(198)))
        .isCloseTo(expected, within(1e-12));
  }

  @Test
  void aLongConditionFitsTheKernels() {

    String distinct = tree(1, 1301, "and", k -> "z<" + k);

    assertThat(slope("vector", "where(" + distinct + ", 3 * z, z)")).isEqualTo(3);
  }

  @Test
  void joinsNestThousandsDeep() {
    Node padded = X.reshape(Shape.of(1)).map("2 * z");
    for (int level = 0; level < 2000; level++) {
      padded = padded.pad(0, 1, 0, false);
    }
    assertThat(evaluate("scalar", padded).re(2000)).isEqualTo(2 * AT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"i", "pi"})
  void aValueCannotTakeTheNameOfAConstant(String name) {
    assertThatThrownBy(() -> Node.map("x * " + name, Map.of("x", X, name, X)))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining("'" + name + "' is a constant");
  }

  private static String tree(int from, int to, String operator, IntFunction<String> term) {
    int middle = (from + to) / 2;
    return to - from == 1
        ? term.apply(from)
        : "(%s %s %s)"
            .formatted(
                tree(from, middle, operator, term), operator, tree(middle, to, operator, term));
  }

  private static double slope(String backend, String formula) {
    return evaluate(backend, Gradients.of(X.map(formula), List.of(X)).getFirst()).re(0);
  }

  private static Tensor evaluate(String backend, Node value) {
    return RandomGraphTest.backend(backend)
        .compile(new Graph(List.of(X), List.of(value)), Precision.DOUBLE, 1)
        .run(Tensor.real(Shape.of(1), AT))
        .getFirst();
  }
}
