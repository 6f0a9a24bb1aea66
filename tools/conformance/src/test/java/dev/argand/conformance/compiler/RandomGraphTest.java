package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.compiler.Gradients;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random graphs against their definition, and their gradients against finite differences. */
class RandomGraphTest {
  static final List<Backend> BACKENDS =
      ServiceLoader.load(Backend.class).stream()
          .map(ServiceLoader.Provider::get)
          .filter(backend -> backend.getClass().getName().startsWith("dev.argand.plugin"))
          .toList();

  static Backend backend(String name) {
    return BACKENDS.stream()
        .filter(backend -> backend.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  static IntStream seeds() {
    return IntStream.range(
        Integer.getInteger("argand.firstSeed", 0), Integer.getInteger("argand.seeds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyBackendFollowsTheDefinitions(int seed) {
    check(new RandomGraph(seed), seed);
  }

  static IntStream scanSeeds() {
    return IntStream.range(
        Integer.getInteger("argand.firstSeed", 0), Integer.getInteger("argand.scanSeeds", 9));
  }

  @ParameterizedTest
  @MethodSource("scanSeeds")
  void everyBackendFollowsThemThroughScans(int seed) {
    RandomGraph graph = new RandomGraph(seed, true);
    check(graph, seed);
    // Alone, a gradient may be summed nowhere but within a scan.
    NaiveEvaluator naive = new NaiveEvaluator(graph.values, graph.batch);
    for (Node gradient : Gradients.of(graph.loss, graph.variables)) {
      Graph alone = new Graph(List.of(graph.input), List.of(gradient));
      assertClose(
          "a lone gradient", ScanTest.run(alone, graph).getFirst(), naive.evaluate(gradient));
    }
  }

  private static void check(RandomGraph graph, int seed) {
    List<Node> leaves = new ArrayList<>(graph.variables);
    leaves.add(graph.input);
    List<Node> gradients =
        Gradients.pullback(
            graph.loss, Node.constant(1), leaves, seed % 3 == 0 ? 0 : Long.MAX_VALUE);
    NaiveEvaluator naive = new NaiveEvaluator(graph.values, graph.batch);
    checkByFiniteDifferences(graph, leaves, gradients.stream().map(naive::evaluate).toList());

    List<Node> outputs =
        List.of(graph.output, graph.loss, gradients.getLast(), graph.variables.getFirst());
    List<Graph.Update> updates =
        IntStream.range(0, graph.variables.size())
            .mapToObj(k -> new Graph.Update(leaves.get(k), leaves.get(k).minus(gradients.get(k))))
            .toList();
    Precision precision = seed % 4 == 0 ? Precision.DOUBLE : Precision.SINGLE;
    for (Backend backend : BACKENDS) {
      Executable executable =
          compile(
              backend,
              new Graph(List.of(graph.input), outputs, updates),
              precision,
              1 + seed % 5,
              seed % 2 == 0 ? 512 : 1);
      // The second run shows that nothing is left over from the first, or from another batch size.
      for (int run = 0; run < 2; run++) {
        if (run > 0) {
          runOneMoreSample(executable, graph.values.get("x"));
        }
        graph.variables.forEach(variable ->
            executable.set(
                RandomGraph.name(variable), graph.values.get(RandomGraph.name(variable))));
        List<Tensor> found = executable.run(graph.values.get("x"));
        for (int k = 0; k < outputs.size(); k++) {
          assertClose(
              backend.name() + " output " + k, found.get(k), naive.evaluate(outputs.get(k)));
        }
        for (Graph.Update update : updates) {
          String name = RandomGraph.name(update.variable());
          assertClose(
              backend.name() + " " + name, executable.get(name), naive.evaluate(update.value()));
        }
      }
    }
  }

  /** Runs a batch that is longer by one sample, and drops the results. */
  static void runOneMoreSample(Executable executable, Tensor samples) {
    int size = samples.shape().get(0) + 1;
    executable.run(
        new Batch(List.of(samples), size, row -> row % (size - 1), 0), executable.newOutputs(size));
  }

  /** A small cache has the vector backend cut even small graphs into strips. */
  static Executable compile(
      Backend backend, Graph graph, Precision precision, int threads, int cacheKib) {
    System.setProperty("argand.cache", Integer.toString(cacheKib));
    try {
      return backend.compile(graph, precision, threads);
    } finally {
      System.clearProperty("argand.cache");
    }
  }

  private static void checkByFiniteDifferences(
      RandomGraph graph, List<Node> leaves, List<Tensor> gradients) {
    double step = 1e-7;
    double slope = 0;
    Map<String, Tensor> ahead = new HashMap<>();
    Map<String, Tensor> behind = new HashMap<>();
    for (int k = 0; k < leaves.size(); k++) {
      String name = RandomGraph.name(leaves.get(k));
      Tensor at = graph.values.get(name);
      Tensor direction = graph.gaussian(at.shape(), at.domain(), 1);
      ahead.put(
          name,
          Tensor.generateComplex(at.shape(), i -> at.get(i).plus(direction.get(i).times(step))));
      behind.put(
          name,
          Tensor.generateComplex(at.shape(), i -> at.get(i).minus(direction.get(i).times(step))));
      for (int i = 0; i < at.size(); i++) {
        slope += gradients.get(k).get(i).conj().times(direction.get(i)).re();
      }
    }
    double high = new NaiveEvaluator(ahead, graph.batch).evaluate(graph.loss).re(0);
    double low = new NaiveEvaluator(behind, graph.batch).evaluate(graph.loss).re(0);
    assertThat(slope)
        .as("directional derivative")
        .isCloseTo((high - low) / (2 * step), within(1e-5 * (1 + Math.abs(slope) + high / 100)));
  }

  static void assertClose(String what, Tensor found, Tensor expected) {
    assertThat(found.shape()).as(what).isEqualTo(expected.shape());
    double error = 0;
    double norm = 0;
    for (int i = 0; i < found.size(); i++) {
      error = Math.hypot(error, found.get(i).minus(expected.get(i)).abs());
      norm = Math.hypot(norm, expected.get(i).abs());
    }
    assertThat(error)
        .as(what)
        .isLessThan((found.precision() == Precision.SINGLE ? 2e-5 : 1e-12) * (norm + 1));
  }
}
