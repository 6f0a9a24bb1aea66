package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Strided reads and writes of one sample, whose positions fill the lanes. */
class SpacedLanesTest {
  @AfterEach
  void useTheUsualKernels() {
    System.clearProperty("argand.kernels");
  }

  @ParameterizedTest(name = "{0} rows of {1} times {2} in {3} precision")
  @CsvSource({"3, 64, 2, SINGLE", "3, 37, 4, SINGLE", "5, 14, 2, SINGLE", "3, 19, 4, DOUBLE"})
  void phasesAreTakenApartAndInterleavedInReverse(
      int rows, int length, int spacing, Precision precision) {
    Shape shape = Shape.of(rows, length * spacing);
    Node x = Node.input("x", shape, Domain.REAL);
    List<Node> phases =
        IntStream.range(0, spacing)
            .mapToObj(phase ->
                x.stride(1, phase, length, spacing).map("z + 1").reshape(Shape.of(rows, length, 1)))
            .toList();
    Graph graph = new Graph(List.of(x), List.of(Node.concat(2, phases.reversed()).reshape(shape)));
    Tensor input = Tensor.generateReal(shape.prepend(1), at -> at).to(precision);
    Tensor expected = Tensor.generateReal(input.shape(), at -> (at ^ (spacing - 1)) + 1);
    for (String tier : List.of("plain", "generated")) {
      System.setProperty("argand.kernels", tier);
      assertThat(RandomGraphTest.backend("vector").compile(graph, precision, 1).run(input))
          .as(tier)
          .containsExactly(expected.to(precision));
    }
  }
}
