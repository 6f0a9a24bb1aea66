package dev.argand.compiler.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.Gradients;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tiling of a training step, on a machine with eight lanes. */
class CostModelTest {
  private static final CpuTarget.Simd EIGHT_LANES =
      (CpuTarget.Simd)
          Proxy.newProxyInstance(
              CostModelTest.class.getClassLoader(),
              new Class<?>[] {CpuTarget.Simd.class},
              (_, method, _) -> method.getName().equals("lanes") ? (Object) 8 : Precision.SINGLE);

  @ParameterizedTest(name = "width {0}, batch {1}, {2} threads")
  @CsvSource({
    // width, batch, threads, then the tile, the workers and the partitions
    "64, 1, 64, 1, 1, 2",
    "64, 256, 1, 128, 1, 1",
    "64, 256, 2, 128, 2, 2",
    "64, 256, 16, 16, 16, 16",
    "64, 256, 24, 16, 16, 24",
    "64, 256, 32, 8, 32, 32",
    "64, 256, 64, 8, 32, 64",
    "1024, 256, 2, 256, 1, 2",
    "1024, 256, 64, 256, 1, 64"
  })
  void denseLayers(int width, int batch, int threads, int tile, int workers, int partitions) {
    Tiling tiling = denseLayers(width).tiling(batch, threads);
    assertThat(List.of(tiling.tile(), tiling.workers(), tiling.partitions()))
        .containsExactly(tile, workers, partitions);
  }

  @Test
  void moreThreadsNeverGiveASmallModelFewerWorkers() {
    CostModel model = denseLayers(64);
    assertThat(
            IntStream.rangeClosed(1, 128)
                .map(threads -> model.tiling(256, threads).workers())
                .toArray())
        .isSorted()
        .endsWith(32);
  }

  @Test
  void largeStatementsAreDividedOnceThreadsFarOutnumberTiles() {
    Node x = Node.input("x", Shape.of(32, 32, 32), Domain.REAL);
    Node weights = Node.variable("w", Shape.of(32, 32, 3, 3), Domain.REAL);
    Convolution.Axis strided = new Convolution.Axis(2, 1, 1, 1, false);
    CostModel model =
        step(
            x,
            x.convolve(weights, new Convolution(List.of(strided, strided), 1)),
            List.of(weights));
    assertThat(model.tiling(32, 6)).isEqualTo(new Tiling(8, 4, 6, true));
    assertThat(model.tiling(32, 32)).isEqualTo(new Tiling(8, 1, 32, false));
  }

  private static CostModel denseLayers(int width) {
    Node x = Node.input("x", Shape.of(width), Domain.COMPLEX);
    List<Node> weights =
        List.of(
            Node.variable("a", Shape.of(width, width), Domain.COMPLEX),
            Node.variable("b", Shape.of(width, width), Domain.COMPLEX));
    Node y = x;
    for (Node matrix : weights) {
      y = Node.contract("oi,i->o", matrix, y).map("tanh(z)");
    }
    return step(x, y, weights);
  }

  private static CostModel step(Node x, Node y, List<Node> weights) {
    Graph graph = new Graph(List.of(x), Gradients.of(y.map("abs(z)^2").sumAll(), weights));
    return new CostModel(FlatGraph.of(graph, true), EIGHT_LANES);
  }
}
