package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The promises of {@link Executable}, on one backend. */
record ExecutableChecks(Backend backend, Precision precision) {
  private static final int THREADS = 2;

  Stream<DynamicTest> all() {
    return Stream.of(
        dynamicTest("takes any rows, and any number of them", this::rows),
        dynamicTest("stores updates after all reads", this::updates),
        dynamicTest("shares its variables, if it offers to", this::sharing),
        dynamicTest("draws noise from the seed", this::noise),
        dynamicTest("gives the same bits, also to several threads at once", this::repeatable));
  }

  private void rows() {
    Node x = Node.input("x", Shape.of(1), Domain.REAL);
    Executable executable = compile(new Graph(List.of(x), List.of(x.times(2), x.sumOverBatch())));
    Tensor data = Tensor.generateReal(Shape.of(100, 1), row -> row);
    for (int size : new int[] {33, 1, 7, 100, 16}) {
      List<Tensor> results =
          run(executable, new Batch(List.of(data), size, place -> 99 - place, 0));
      Tensor expected = Tensor.generateReal(Shape.of(size, 1), place -> 2 * (99 - place));
      Tensors.assertClose(expected, results.get(0), 0, "a batch of " + size);
      assertEquals(
          size * (199 - size) / 2.0, results.get(1).re(0), "the sum of a batch of " + size);
    }
  }

  private void updates() {
    Node a = Node.variable("a", Shape.SCALAR, Domain.REAL);
    Node b = Node.variable("b", Shape.SCALAR, Domain.REAL);
    Executable fibonacci =
        compile(
            new Graph(
                List.of(),
                List.of(a),
                List.of(new Graph.Update(b, a.plus(b)), new Graph.Update(a, b))));
    assertEquals(Set.of("a", "b"), fibonacci.variables());
    fibonacci.set("b", 1);
    for (double expected : new double[] {0, 1, 1, 2, 3, 5}) {
      assertEquals(expected, fibonacci.run().getFirst().re(0));
    }
    assertEquals(13, fibonacci.get("b").re(0));
  }

  private void sharing() {
    Node count = Node.variable("count", Shape.SCALAR, Domain.REAL);
    Graph counting =
        new Graph(List.of(), List.of(count), List.of(new Graph.Update(count, count.map("z + 1"))));
    Graph reading = new Graph(List.of(), List.of(Node.range(3).times(count)));
    Executable counter = compile(counting);
    counter.run();
    Optional<Executable> offered = counter.withSharedVariables(reading);
    assumeTrue(offered.isPresent(), "this backend shares no variables");
    try (Executable reader = offered.orElseThrow()) {
      assertEquals(2, reader.run().getFirst().re(2), "the value from before");
      counter.run();
      assertEquals(4, reader.run().getFirst().re(2), "after the other's update");
      reader.set("count", 10);
      assertEquals(10, counter.run().getFirst().re(0), "after the other has set it");
      counter.close();
      assertEquals(22, reader.run().getFirst().re(2), "after the other is closed");
    }
  }

  private void noise() {
    Shape shape = Shape.of(50);
    Executable executable =
        compile(new Graph(List.of(), List.of(Node.noise(shape, 1), Node.noise(shape, 2))));
    Batch batch = new Batch(List.of(), 40, place -> place, 5);
    List<Tensor> drawn = run(executable, batch);
    assertEquals(drawn, run(executable, batch), "the same seed");
    assertNotEquals(
        drawn, run(executable, new Batch(List.of(), 40, place -> place, 6)), "two seeds");
    assertNotEquals(drawn.get(0), drawn.get(1), "two streams");
    assertNotEquals(drawn.get(0).slice(0, 0, 1), drawn.get(0).slice(0, 1, 2), "two samples");
    DoubleSummaryStatistics values = Arrays.stream(drawn.get(0).toDoubles()).summaryStatistics();
    assertTrue(values.getMin() >= 0 && values.getMax() < 1, values::toString);
    assertEquals(0.5, values.getAverage(), 0.03);
  }

  private void repeatable() {
    Node x = Node.input("x", Shape.of(67), Domain.REAL);
    Executable executable =
        compile(new Graph(List.of(x), List.of(x.times(x).sumAll().sumOverBatch())));
    SplittableRandom random = new SplittableRandom(5);
    List<Tensor> batches =
        Stream.generate(() -> Tensors.random(Shape.of(129, 67), Domain.REAL, random))
            .limit(8)
            .toList();
    List<List<Tensor>> alone = batches.stream().map(executable::run).toList();
    IntStream.range(0, batches.size())
        .parallel()
        .forEach(index -> assertEquals(alone.get(index), executable.run(batches.get(index))));
  }

  private Executable compile(Graph graph) {
    return backend.compile(graph, precision, THREADS);
  }

  private static List<Tensor> run(Executable executable, Batch batch) {
    List<Tensor.Builder> outputs = executable.newOutputs(batch.size());
    executable.run(batch, outputs);
    return outputs.stream().map(Tensor.Builder::build).toList();
  }
}
