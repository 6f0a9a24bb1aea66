package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Registry;
import dev.argand.testkit.Tensors;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels that work on the caller's arrays, and the copies that stand in where they cannot. */
class InPlaceTest {
  private static Executable compile(Node x, Node... outputs) {
    return Registry.load()
        .backend("vector")
        .compile(new Graph(List.of(x), List.of(outputs)), Precision.SINGLE, 2);
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 5", "1, 17, 19", "3, 5, 67", "37, 3, 7", "32, 20, 1"})
  void anyOrderPrecisionAndDomainGiveTheSameOutputs(int samples, int rows, int columns) {
    Node x = Node.input("x", Shape.of(rows, columns), Domain.COMPLEX);
    Node y = x.map("z * z + 1");
    Node[] outputs = {
      x.map("2 * z").sum(0).slice(1, columns / 4, columns),
      x.map("i * z + 3").permute(1, 0),
      y.map("abs(z)")
    };
    Executable executable = compile(x, outputs);
    for (Domain domain : Domain.values()) {
      Tensor data = Tensors.random(x.shape().prepend(samples), domain, new SplittableRandom(1));
      Tensor single = data.to(Precision.SINGLE);
      List<Tensor> found = executable.run(single);
      assertThat(single).as("the input").isEqualTo(data.to(Precision.SINGLE));
      NaiveEvaluator naive = new NaiveEvaluator(Map.of("x", single.toComplex()), samples);
      for (int index = 0; index < outputs.length; index++) {
        RandomGraphTest.assertClose("" + index, found.get(index), naive.evaluate(outputs[index]));
      }
      assertThat(executable.run(single.to(Precision.DOUBLE))).isEqualTo(found);
      Tensor reversed =
          Tensor.concat(
              0,
              IntStream.range(0, samples)
                  .mapToObj(row -> single.slice(0, samples - 1 - row, samples - row))
                  .toList());
      List<Tensor.Builder> room = executable.newOutputs(samples);
      executable.run(new Batch(List.of(reversed), samples, at -> samples - 1 - at, 0), room);
      assertThat(room.stream().map(Tensor.Builder::build)).isEqualTo(found);
    }
  }

  @ParameterizedTest
  @CsvSource({"REAL, 24, 24", "REAL, 5, 150", "COMPLEX, 7, 17", "COMPLEX, 3, 70"})
  void oneRowMeetsASmallMatrixUnpacked(Domain domain, int depth, int columns) {
    SplittableRandom random = new SplittableRandom(2);
    Node x = Node.input("x", Shape.of(depth), domain);
    Node matrix = Node.constant(Tensors.random(Shape.of(columns, depth), domain, random));
    Node y = Node.contract("oi,i->o", matrix, x).map("z * sigmoid(re(z))");
    Tensor sample = Tensors.random(Shape.of(1, depth), domain, random);
    RandomGraphTest.assertClose(
        "y",
        compile(x, y).run(sample).getFirst(),
        new NaiveEvaluator(Map.of("x", sample), 1).evaluate(y));
  }

  @Test
  void aSmallImageIsTransposedInBlocksBeforeItIsPadded() {
    Node x = Node.input("x", Shape.of(8, 5, 3), Domain.REAL);
    Node y = x.pad(2, 1, 1, false).map("z * z + 1").sumAll();
    Tensor samples = Tensors.random(x.shape().prepend(32), Domain.REAL, new SplittableRandom(3));
    Executable executable = compile(x, y);
    assertThat(executable.explain(32)).contains("transpose");
    RandomGraphTest.assertClose(
        "y",
        executable.run(samples).getFirst(),
        new NaiveEvaluator(Map.of("x", samples), 32).evaluate(y));
  }

  @Test
  void aCroppedSumOfAFormulaIsOneLoopOverWhatIsKept() {
    Node x = Node.input("x", Shape.of(4, 100), Domain.REAL);
    assertThat(compile(x, x.map("2 * z + 1").sum(0).slice(1, 10, 90)).explain(1).lines())
        .filteredOn(line -> line.startsWith("  loop"))
        .singleElement()
        .asString()
        .contains("[80, 1]: 4 in, 1 out");
  }
}
