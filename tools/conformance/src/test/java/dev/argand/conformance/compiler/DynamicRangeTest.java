package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.Gradients;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A wide convolution's error is rounding relative to what each result reads, whatever lies near.
 */
class DynamicRangeTest {
  private static final double TOLERANCE = 1e-4;

  /** What happens to the first sample, as a factor for each place along the first axis. */
  private enum Event {
    BURST,
    SILENCE,
    IMPULSE,
    FADE,
    NOT_A_NUMBER;

    double factor(int place) {
      return switch (this) {
        case BURST -> place == 6 ? 1e7 : 1;
        case SILENCE -> place < 7 ? 0 : 1e3;
        case IMPULSE -> place == 7 ? 1 : 0;
        case FADE -> Math.pow(300, Math.min(place, 8) - 4);
        case NOT_A_NUMBER -> place == 6 ? Double.NaN : 1;
      };
    }
  }

  @ParameterizedTest(
      name =
          "{0}, {1} channels in {2} groups, {3} axes of {4}, kernel {5}, circular {6}, batch {7}")
  @CsvSource({
    "COMPLEX, 24, 1, 1, 62, 7, false, 2, 512",
    "COMPLEX, 48, 2, 1, 32, 5, true, 1, 512",
    "REAL, 32, 1, 2, 8, 3, false, 2, 1"
  })
  void eachResultIsRightForWhatItReads(
      Domain domain,
      int channels,
      int groups,
      int rank,
      int size,
      int kernel,
      boolean circular,
      int batch,
      int cacheKib) {
    RandomGraph draws = new RandomGraph(size);
    Shape shape = Shape.of(Collections.nCopies(rank, size)).prepend(channels);
    Tensor weights =
        draws.gaussian(
            Shape.of(Collections.nCopies(rank, kernel)).prepend(channels, channels / groups),
            domain,
            0.1);
    Convolution causal =
        new Convolution(
            Collections.nCopies(rank, new Convolution.Axis(1, 1, kernel - 1, 0, circular)), groups);
    Node x = Node.input("x", shape, domain);
    Node g = Node.input("g", shape, domain);
    Node w = Node.constant(weights);
    Node y = x.convolve(w, causal);
    List<Node> gradients = Gradients.pullback(y, g, List.of(x, w));
    Executable fast =
        RandomGraphTest.compile(
            RandomGraphTest.backend("vector"),
            new Graph(List.of(x, g), List.of(y, gradients.get(0), gradients.get(1))),
            Precision.SINGLE,
            2,
            cacheKib);
    Executable exact =
        RandomGraphTest.backend("scalar")
            .compile(new Graph(List.of(x, g), definitions(x, g, w, causal)), Precision.DOUBLE, 1);

    int entriesOfPlace = shape.from(2).size();
    Tensor noise = draws.gaussian(shape.prepend(batch), domain, 1);
    for (Event event : Event.values()) {
      IntToDoubleFunction factor =
          at -> at < shape.size() ? event.factor(at / entriesOfPlace % size) : 1;
      Tensor input = scaled(noise, factor);
      // The loss looks only at the first sample, before the event.
      Tensor early =
          scaled(noise, at -> at < shape.size() && at / entriesOfPlace % size < 6 ? 1 : 0);
      List<Tensor> found = fast.run(input, early);
      List<Tensor> expected = exact.run(firstSample(input), firstSample(early));
      assertRounded(event + ", output", found.get(0), expected.get(0), expected.get(3));
      assertRounded(event + ", input gradient", found.get(1), expected.get(1), expected.get(4));
      if (event != Event.NOT_A_NUMBER && !circular) {
        assertRounded(event + ", weight gradient", found.get(2), expected.get(2), expected.get(5));
      }
    }
  }

  /** The three results as plain sums, and then for each the size of the terms that it reads. */
  private static List<Node> definitions(Node x, Node g, Node w, Convolution geometry) {
    Node xSize = x.map("abs(z)");
    Node gSize = g.map("abs(z)");
    Node wSize = w.map("abs(z)");
    int[] taps = IntStream.range(2, w.shape().rank()).toArray();
    return List.of(
        geometry.expand(x, w),
        g.convolveTransposed(w.conj(), geometry, x.shape()),
        geometry.correlate(x, g, w.shape()).sumOverBatch(),
        geometry.expand(xSize, wSize),
        gSize.convolveTransposed(wSize, geometry, x.shape()),
        geometry
            .correlate(xSize, gSize, w.shape())
            .sumOverBatch()
            .max(taps)
            .broadcastTo(w.shape()));
  }

  private static Tensor scaled(Tensor values, IntToDoubleFunction factor) {
    return generate(
            values.shape(), values.domain(), at -> values.get(at).times(factor.applyAsDouble(at)))
        .to(Precision.SINGLE);
  }

  private static Tensor firstSample(Tensor values) {
    return generate(values.shape().with(0, 1), values.domain(), values::get);
  }

  private static Tensor generate(Shape shape, Domain domain, IntFunction<Complex> entry) {
    return domain == Domain.REAL
        ? Tensor.generateReal(shape, at -> entry.apply(at).re())
        : Tensor.generateComplex(shape, entry);
  }

  private static void assertRounded(String what, Tensor found, Tensor expected, Tensor read) {
    for (int at = 0; at < expected.size(); at++) {
      boolean right =
          Double.isNaN(expected.re(at))
              ? Double.isNaN(found.re(at))
              : found.get(at).minus(expected.get(at)).abs() <= TOLERANCE * read.re(at);
      if (!right) {
        assertThat(found.get(at)).as("%s, entry %s", what, at).isEqualTo(expected.get(at));
      }
    }
  }

  @Test
  void ordinaryActivationsNeedNoFallback() {
    RandomGraph draws = new RandomGraph(1);
    Node x = Node.input("x", Shape.of(32, 14, 14), Domain.REAL);
    Node weights = Node.variable("w", Shape.of(64, 32, 3, 3), Domain.REAL);
    Convolution.Axis same = new Convolution.Axis(1, 1, 1, 1, false);
    Node y = x.map("max(0, z - 1)").convolve(weights, new Convolution(List.of(same, same), 1));
    FlatGraph flat = FlatGraph.of(new Graph(List.of(x), List.of(y)), true);
    Node verdict = flat.fallbacks().values().iterator().next().verdict();
    Tensor redone =
        RandomGraphTest.backend("scalar")
            .compile(
                new Graph(List.of(x), List.of(verdict.map("abs(z)").sumAll().sumOverBatch())),
                Precision.SINGLE,
                1)
            .run(draws.gaussian(x.shape().prepend(8), Domain.REAL, 1))
            .getFirst();
    assertThat(redone.re(0)).isZero();
  }
}
