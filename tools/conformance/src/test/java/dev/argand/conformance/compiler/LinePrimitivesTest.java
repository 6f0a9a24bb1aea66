package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.compiler.Gradients;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.testkit.Tensors;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Transforms, lookups and sorts at the sizes where their lowering changes, and their
 * decompositions.
 */
class LinePrimitivesTest {
  private static Tensor random(Shape shape, Domain domain) {
    return Tensors.random(shape, domain, new SplittableRandom(shape.size()));
  }

  private static void check(Node x, Tensor batch, List<Node> outputs, Precision precision) {
    NaiveEvaluator naive = new NaiveEvaluator(Map.of("x", batch), batch.shape().get(0));
    for (Backend backend : RandomGraphTest.BACKENDS) {
      List<Tensor> found = backend.compile(new Graph(List.of(x), outputs), precision, 2).run(batch);
      for (int index = 0; index < outputs.size(); index++) {
        RandomGraphTest.assertClose(
            backend.name() + " " + index, found.get(index), naive.evaluate(outputs.get(index)));
      }
    }
  }

  @Test
  void anOrderThatIsKeptIsWholeThoughOtherUsersTakeAPart() {
    Node x = Node.input("x", Shape.of(1), Domain.REAL);
    Node keys = Node.variable("keys", Shape.of(4), Domain.REAL);
    Node kept = Node.variable("kept", Shape.of(4), Domain.REAL);
    Node order = keys.sortOrder(0);
    Graph graph =
        new Graph(
            List.of(x),
            List.of(x.times(order.slice(0, 3, 4))),
            List.of(new Graph.Update(kept, order)));
    for (Backend backend : RandomGraphTest.BACKENDS) {
      Executable executable = backend.compile(graph, Precision.SINGLE, 1);
      executable.set("keys", Tensor.real(Shape.of(4), 9, 7, 5, 6));
      executable.run(Tensor.real(Shape.of(1, 1), 1));
      assertThat(executable.get("kept").toDoubles()).containsExactly(2, 3, 1, 0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1, 1",
    "1, 1, 64, 1",
    "1, 19, 60, 1",
    "1, 2, 16, 21",
    "17, 1, 56, 1",
    "1, 5, 24, 4",
    "2, 1, 22, 3",
    "1, 1, 163, 1",
    "1, 2, 320, 1",
    "1, 1, 1088, 1"
  })
  void transformsFollowTheDefinition(int samples, int before, int length, int after) {
    Node x = Node.input("x", Shape.of(before, length, after), Domain.COMPLEX);
    Node inverse = x.fft(new Primitive.Fourier(1, 1, length / 2, length / 3, 0.25));
    check(
        x,
        random(x.shape().prepend(samples), Domain.COMPLEX),
        List.of(x.fft(1), inverse),
        samples == 2 ? Precision.DOUBLE : Precision.SINGLE);
  }

  @ParameterizedTest
  @CsvSource({
    "9, 4, 5",
    "16, 0, 16",
    "40, 36, 40",
    "40, 24, 30",
    "40, 0, 3",
    "40, 39, 40",
    "3, 0, 3",
    "41, 33, 36"
  })
  void aPartOfAnOrderKeepsTiesInPlaceAndNanLast(int length, int from, int to) {
    double[] few = {0.0, -0.0, -1, 2, Double.NaN, Double.NEGATIVE_INFINITY, -1e30, 1e30};
    SplittableRandom random = new SplittableRandom(length);
    Tensor values =
        Tensor.generateReal(Shape.of(24, length), at -> few[random.nextInt(1 + at / length % 8)]);
    Node x = Node.input("x", Shape.of(24, length), Domain.REAL);
    double[] expected =
        IntStream.range(0, 24)
            .boxed()
            .flatMap(row ->
                IntStream.range(0, length)
                    .boxed()
                    .sorted(Comparator.comparingDouble(at -> values.re(row * length + at) + 0.0))
                    .skip(from)
                    .limit(to - from))
            .mapToDouble(Integer::doubleValue)
            .toArray();
    for (Backend backend : RandomGraphTest.BACKENDS) {
      Graph graph = new Graph(List.of(x), List.of(x.sortOrder(1).slice(1, from, to)));
      assertThat(
              backend
                  .compile(graph, Precision.SINGLE, 1)
                  .run(values.reshape(x.shape().prepend(1)))
                  .getFirst()
                  .toDoubles())
          .containsExactly(expected);
    }
  }

  @Test
  void rowsFarApartGiveWhatTheirColumnsGiveAlone() {
    Tensor all = random(Shape.of(1, 8, 32_771), Domain.COMPLEX).to(Precision.SINGLE);
    Tensor end = all.slice(2, 32_700, 32_771);
    assertThat(alongColumns(all).slice(2, 32_700, 32_771)).isEqualTo(alongColumns(end));
  }

  private static Tensor alongColumns(Tensor sample) {
    Node x = Node.input("x", sample.shape().from(1), Domain.COMPLEX);
    Graph graph = new Graph(List.of(x), List.of(x.fft(0)));
    return RandomGraphTest.backend("vector")
        .compile(graph, Precision.SINGLE, 2)
        .run(sample)
        .getFirst();
  }

  @Test
  void aLoneTransformReadsAndWritesWholeSamples() {
    Node x = Node.input("x", Shape.of(2, 16), Domain.COMPLEX);
    check(x, random(x.shape().prepend(37), Domain.COMPLEX), List.of(x.fft(1)), Precision.SINGLE);
  }

  @Test
  void decompositionsGiveTheSameValues() {
    Node x = Node.input("x", Shape.of(2, 7), Domain.REAL);
    double nan = Double.NaN;
    Tensor keys =
        Tensor.real(
            Shape.of(1, 2, 7),
            3,
            nan,
            0,
            -0.0,
            nan,
            Double.POSITIVE_INFINITY,
            0,
            1,
            1,
            -2,
            5,
            1,
            0,
            9);
    Node order = x.sortOrder(1);
    Node table = Node.constant(random(Shape.of(1, 7), Domain.COMPLEX));
    List<Node> nodes =
        List.of(
            order,
            x.sortOrder(0),
            table.gather(1, order),
            table.scatterAdd(1, order.map("floor(z / 2)"), 5));
    for (Backend backend : RandomGraphTest.BACKENDS) {
      List<Node> both =
          Stream.concat(nodes.stream(), nodes.stream().map(Node::decomposed)).toList();
      List<Tensor> found =
          backend.compile(new Graph(List.of(x), both), Precision.DOUBLE, 1).run(keys);
      assertThat(found.getFirst().toDoubles())
          .containsExactly(2, 3, 6, 0, 5, 1, 4, 2, 5, 0, 1, 4, 3, 6);
      for (int index = 0; index < nodes.size(); index++) {
        RandomGraphTest.assertClose(
            "node " + index, found.get(nodes.size() + index), found.get(index));
      }
    }
  }

  @Test
  void aSharedTableGetsTheGradientOfEachSampleOnce() {
    Node x = Node.input("x", Shape.of(1, 3), Domain.REAL);
    Node table = Node.constant(random(Shape.of(2, 5), Domain.COMPLEX));
    Node loss = table.gather(1, x).map("abs(z)^2").sumAll().sumOverBatch();
    check(
        x,
        Tensor.generateReal(Shape.of(19, 1, 3), at -> at * at % 5),
        Gradients.of(loss, List.of(table)),
        Precision.SINGLE);
  }

  @Test
  void anAxisWhoseIndicesWouldRoundIsRefused() {
    Node x = Node.input("x", Shape.of((1 << 24) + 1), Domain.REAL);
    assertThatThrownBy(() -> x.sortOrder(0)).hasMessageContaining("too long to index");
    assertThatThrownBy(() -> x.gather(0, Node.range(1))).hasMessageContaining("16777216");
  }

  @ParameterizedTest
  @EnumSource(Precision.class)
  void roundingIsExactAtEverySize(Precision precision) {
    double[] values = {
      0.49999997f,
      -0.5,
      2.5,
      -1e-30,
      8388607.5,
      8388609,
      -16777215,
      0x1p52 - 0.5,
      0x1p52 + 1,
      1e30,
      Double.NEGATIVE_INFINITY,
      Double.NaN
    };
    Tensor batch = Tensor.real(Shape.of(1, values.length), values).to(precision);
    Node x = Node.input("x", Shape.of(values.length), Domain.REAL);
    for (Backend backend : RandomGraphTest.BACKENDS) {
      List<Tensor> found =
          backend
              .compile(
                  new Graph(List.of(x), List.of(x.map("floor(z)"), x.map("round(z)"))),
                  precision,
                  1)
              .run(batch);
      assertThat(found.get(0).toDoubles())
          .isEqualTo(Arrays.stream(batch.toDoubles()).map(Math::floor).toArray());
      assertThat(found.get(1).toDoubles())
          .isEqualTo(Arrays.stream(batch.toDoubles()).map(Math::rint).toArray());
    }
  }

  @Test
  void paddingThatLeavesOnlyZerosStillHasSamples() {
    Node x = Node.input("x", Shape.of(4), Domain.REAL);
    for (Node zeros : List.of(x.pad(0, 3, -5, false), x.pad(0, -6, 4, false))) {
      Executable executable =
          RandomGraphTest.backend("vector")
              .compile(new Graph(List.of(x), List.of(zeros)), Precision.DOUBLE, 1);
      assertThat(executable.run(Tensor.generateReal(Shape.of(3, 4), at -> at + 1)))
          .containsExactly(Tensor.generateReal(Shape.of(3, 2), _ -> 0));
    }
  }
}
