package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.Executables;
import dev.argand.compiler.Gradients;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.FourierStage;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Task;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Convolutions and what follows them, cut into strips, against the plain backend. */
class StripsTest {
  @ParameterizedTest(name = "{0} channels, {1} axes of {2}, kernel {3}, batch {4}, {5} threads")
  @CsvSource({
    "16, 1, 270, 7, 5, 1", // a halo, and a tile that is partly filled
    "5, 2, 14, 3, 16, 2", // a longer last strip, and two workers
    "6, 2, 70, 2, 1, 2" // threads share the strips
  })
  void stripsChangeNoValueOrGradient(
      int channels, int rank, int size, int kernel, int batch, int threads) {
    RandomGraph draws = new RandomGraph(size);
    Node x =
        Node.input(
            "x", Shape.of(Collections.nCopies(rank, size)).prepend(channels), Domain.COMPLEX);
    Shape taps = Shape.of(Collections.nCopies(rank, kernel)).prepend(channels, channels);
    Node weights = Node.constant(draws.gaussian(taps, Domain.COMPLEX, 0.1));
    Node gain = Node.constant(draws.gaussian(Shape.of(channels), Domain.COMPLEX, 1));
    Convolution.Axis axis = new Convolution.Axis(1, 1, kernel / 2, (kernel - 1) / 2, false);
    Node pooled =
        x.convolve(weights, new Convolution(Collections.nCopies(rank, axis), 1))
            .times(gain.withRank(rank + 1))
            .map("z / (1 + abs(z))")
            .windows(Collections.nCopies(rank, 2), Collections.nCopies(rank, 2))
            .mean(IntStream.rangeClosed(rank + 1, 2 * rank).toArray());
    List<Node> outputs =
        new ArrayList<>(Gradients.of(pooled.map("abs(z)^2").sumAll(), List.of(x, weights, gain)));
    outputs.add(pooled);
    Graph graph = new Graph(List.of(x), outputs, List.of());
    Tensor samples = draws.gaussian(x.shape().prepend(batch), Domain.COMPLEX, 1);

    Spy spy = new Spy(new ArrayList<>());
    var _ = Executables.compile(graph, spy, threads).run(samples);
    assertThat(spy.seen)
        .as("a product in strips")
        .anyMatch(each -> each instanceof Product && isCut(each.writes().getFirst().buffer()));

    List<List<Tensor>> found =
        RandomGraphTest.BACKENDS.stream()
            .map(backend ->
                RandomGraphTest.compile(backend, graph, Precision.SINGLE, threads, 1).run(samples))
            .toList();
    assertThat(found).hasSize(2);
    for (int index = 0; index < outputs.size(); index++) {
      RandomGraphTest.assertClose(
          "output " + index, found.getFirst().get(index), found.getLast().get(index));
    }
  }

  private static boolean isCut(Buffer buffer) {
    return buffer.region() == Buffer.Region.STRIP || buffer.stripStride() > 0;
  }

  /** Notes the statements that a machine with eight lanes and a tiny cache would get. */
  private record Spy(List<Statement> seen) implements CpuTarget.Simd {
    @Override
    public Precision precision() {
      return Precision.SINGLE;
    }

    @Override
    public int lanes() {
      return 8;
    }

    @Override
    public int budget() {
      return 180;
    }

    @Override
    public int cached() {
      return 256;
    }

    @Override
    public int block(int rows, int columns) {
      return Math.min(rows, 6);
    }

    @Override
    public Task bind(Loop loop) {
      return note(loop);
    }

    @Override
    public Task bind(Product product) {
      return note(product);
    }

    @Override
    public Task bind(FourierStage stage) {
      throw new UnsupportedOperationException("these graphs have no transform");
    }

    @Override
    public Task bind(Pack pack) {
      return note(pack);
    }

    private Task note(Statement statement) {
      seen.add(statement);
      return (_, _, _) -> {};
    }
  }
}
