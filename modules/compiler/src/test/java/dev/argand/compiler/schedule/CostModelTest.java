package dev.argand.compiler.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.Gradients;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tiling of a training step, mostly on a machine with eight lanes. */
class CostModelTest {
  private static CpuTarget.Simd machine(int lanes) {
    return (CpuTarget.Simd)
        Proxy.newProxyInstance(
            CostModelTest.class.getClassLoader(),
            new Class<?>[] {CpuTarget.Simd.class},
            (_, method, _) -> method.getName().equals("lanes") ? (Object) lanes : Precision.SINGLE);
  }

  @ParameterizedTest(name = "width {0}, batch {1}")
  @CsvSource({
    // width, batch, then the tile and the slots
    "64, 1, 1, 1",
    "64, 256, 128, 2",
    "64, 4096, 128, 32",
    "64, 65536, 128, 64",
    "1024, 256, 256, 1",
    "1024, 1024, 256, 4"
  })
  void denseLayers(int width, int batch, int tile, int slots) {
    Tiling tiling = denseLayers(width).tiling(batch);
    assertThat(List.of(tiling.tile(), tiling.slots())).containsExactly(tile, slots);
  }

  @ParameterizedTest(name = "width {0}, batch {1}")
  @CsvSource({
    "256, 3, 4, APART",
    "256, 8, 8, INTERLEAVED",
    "256, 10, 12, APART",
    "8, 3, 8, INTERLEAVED"
  })
  void wideLayersGetAShortTileWhereLanesWouldStayEmpty(
      int width, int batch, int tile, Tiling.Layout layout) {
    Tiling tiling = denseLayers(width).tiling(batch);
    assertThat(tiling.tile()).isEqualTo(tile);
    assertThat(tiling.layout()).isEqualTo(layout);
  }

  @Test
  void aShortTileTakesNoMoreMemoryThanTheUsualOnes() {
    Node x = Node.input("x", Shape.of(4000, 256), Domain.REAL);
    Node matrix = Node.variable("w", Shape.of(256, 256), Domain.REAL);
    Scan.Values run =
        Node.scan(
            4000,
            Scan.Direction.FORWARD,
            List.of(x.sum(0).reshape(Shape.of(256))),
            List.of(x),
            (states, entries) -> {
              Node sum =
                  Node.contract("oi,i->o", matrix, states.getFirst()).plus(entries.getFirst());
              return new Scan.Values(List.of(sum.map("tanh(z)")), List.of());
            });
    CostModel model = step(x, run.carries().getFirst(), List.of(matrix), 16);
    assertThat(model.tiling(6).tile()).isEqualTo(4);
    assertThat(model.tiling(48).tile()).isEqualTo(16);
    assertThat(model.tiling(33).tile()).isEqualTo(16);
  }

  @Test
  void littleWorkGetsFewThreads() {
    assertThat(denseLayers(8).threads(1, 64)).isOne();
    assertThat(denseLayers(1024).threads(256, 64)).isEqualTo(64);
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
    return step(x, y, weights, 8);
  }

  private static CostModel step(Node x, Node y, List<Node> weights, int lanes) {
    Graph graph = new Graph(List.of(x), Gradients.of(y.map("abs(z)^2").sumAll(), weights));
    return new CostModel(FlatGraph.of(graph, true), machine(lanes));
  }
}
