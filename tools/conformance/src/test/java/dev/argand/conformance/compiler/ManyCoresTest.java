package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.Gradients;
import dev.argand.compiler.run.TiledExecutable;
import dev.argand.compiler.threads.Team;
import dev.argand.compiler.threads.ThreadPool;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.train.loop.BenchmarkStep;
import dev.argand.train.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** More threads are never fewer busy ones, and never other bits. */
class ManyCoresTest {
  private static final RunSettings VECTOR = RunSettings.defaults().withBackend("vector");

  /** Notes the teams that runs really get. */
  private static final class WatchedPool implements Team.Source {
    final List<Integer> teamSizes = new ArrayList<>();
    private final ThreadPool pool;

    WatchedPool(int processors) {
      pool = new ThreadPool(processors);
    }

    @Override
    public int processors() {
      return pool.processors();
    }

    @Override
    public Team hire(int most) {
      Team team = pool.hire(most);
      teamSizes.add(team.size());
      return team;
    }

    @Override
    public void dismiss(Team team) {
      pool.dismiss(team);
    }
  }

  @AfterEach
  void useTheMachinesCache() {
    System.clearProperty("argand.cache");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    // the workload, and the fewest of 16 threads that its training step keeps busy
    "mlp-small, 8",
    "mlp-zlogz, 8",
    "mlp-wide, 16",
    "conv1d-iq, 16",
    "conv2d-sar, 16",
    "rescnn-narrow, 8",
    "code-flow, 8",
    "cnn-real, 16"
  })
  void fromOneThreadTo128NoWorkloadLosesBusyThreads(String workload, int busyOf16) {
    Path folder = Path.of(System.getProperty("argand.root"), "tools/bench/models/workloads");
    Network network = Network.of(ModelFiles.read(folder.resolve(workload + ".yaml")));
    int batch = Settings.of(network).batch();
    int[] training = busyThreads(BenchmarkStep.of(network, VECTOR, batch).executable(), batch);
    assertThat(training).isSorted().startsWith(1, 2);
    assertThat(training[15]).isBetween(busyOf16, 16);
    assertThat(busyThreads(network.predictor(VECTOR).executable(), batch))
        .isSorted()
        .startsWith(1, 2);
  }

  private static int[] busyThreads(Executable executable, int batch) {
    return IntStream.rangeClosed(1, 128)
        .map(threads -> ((TiledExecutable) executable).division(batch, threads).busy())
        .toArray();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          slots of several tiles | 1100 | [48]         | dense: 48, relu, dense: 2
          one wide tile          | 40   | [192]        | dense: 192, relu, dense: 2
          strips                 | 35   | [2, 12, 12]  | conv: {channels: 32, kernel: 3}, relu, pool: {operator: mean, window: 2}
          strips with sums       | 32   | [2, 16, 10]  | conv: {channels: 32, kernel: 3}, relu, pool: {operator: max, window: 2}, conv: {channels: 32, kernel: 1}, tanh, pool: mean
          short axes with a tail | 1    | [5, 11, 203] | conv: {channels: 13, kernel: 3}, tanh, conv: {channels: 7, kernel: 3}
          a sum in mid-graph     | 600  | [48]         | dense: 48, batch-norm, dense: 2
          """)
  void poolsOf16And64ProcessorsGiveTheBitsOfOneThread(
      String what, int batch, String shape, String layers) {
    System.setProperty("argand.cache", "64");
    Network network =
        Network.of(
            ModelFiles.parse(
                "{input: {shape: %s, type: real}, layers: [%s]}".formatted(shape, layers)));
    List<Tensor> alone = afterTwoSteps(network, batch, 1);
    assertThat(afterTwoSteps(network, batch, 16)).as(what).isEqualTo(alone);
    assertThat(afterTwoSteps(network, batch, 64)).as(what).isEqualTo(alone);
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"mean", "max"})
  void stripsThatPoolAllPositionsRunSideBySide(String operator) {
    System.setProperty("argand.cache", "64");
    String model =
        "{input: {shape: [4, 12, 12], type: real}, layers: [conv: {channels: 32, kernel: 3}, tanh, pool: %s]}"
            .formatted(operator);
    Network network = Network.of(ModelFiles.parse(model));
    Tensor samples = new RandomGraph(1).gaussian(Shape.of(32, 4, 12, 12), Domain.REAL, 1);
    Predictor many = network.predictor(VECTOR.withThreads(64));
    ((TiledExecutable) many.executable()).useThreadsOf(new ThreadPool(64));
    assertThat(many.executable().explain(32)).containsPattern("strips on \\d+ threads");
    Tensor alone = network.predictor(VECTOR.withThreads(1)).predict(samples);
    assertThat(many.predict(samples)).isEqualTo(alone);
    RandomGraphTest.assertClose(
        operator, network.predictor(VECTOR.withBackend("scalar")).predict(samples), alone);
  }

  @ParameterizedTest(name = "{0}, {1} samples")
  @CsvSource({"scalar, 3", "vector, 3", "vector, 2000"})
  void aGradientThatOnlyAScanSumsStartsEachRunAtZero(String backend, int samples) {
    Node x = Node.input("x", Shape.of(4, 8), Domain.REAL);
    Node gain = Node.variable("gain", Shape.of(8), Domain.REAL);
    Primitive.Scan.Values run =
        Node.scan(
            4,
            Primitive.Scan.Direction.FORWARD,
            List.of(x.sum(0).reshape(Shape.of(8))),
            List.of(x),
            (totals, entries) -> {
              Node total = totals.getFirst().plus(gain.times(entries.getFirst()));
              return new Primitive.Scan.Values(List.of(total), List.of());
            });
    Graph graph =
        new Graph(List.of(x), Gradients.of(run.carries().getFirst().sumAll(), List.of(gain)));
    Executable executable = RandomGraphTest.backend(backend).compile(graph, Precision.DOUBLE, 2);
    Tensor ones = Tensor.generateReal(x.shape().prepend(samples), _ -> 1);
    for (int repeat = 0; repeat < 2; repeat++) {
      assertThat(executable.run(ones).getFirst().toDoubles()).containsOnly(4.0 * samples);
    }
  }

  /** The weights and the optimiser's moments. */
  private static List<Tensor> afterTwoSteps(Network network, int batch, int processors) {
    BenchmarkStep step = BenchmarkStep.of(network, VECTOR.withThreads(processors), batch);
    TiledExecutable executable = (TiledExecutable) step.executable();
    WatchedPool pool = new WatchedPool(processors);
    executable.useThreadsOf(pool);
    assertThat(executable.division(batch, processors).busy())
        .isGreaterThanOrEqualTo(Math.min(processors, 8));
    assertThat(step.getAsDouble() + step.getAsDouble()).isFinite();
    assertThat(pool.teamSizes)
        .hasSize(processors == 1 ? 0 : 2)
        .allMatch(size -> size == processors);
    return executable.variables().stream().sorted().map(executable::get).toList();
  }
}
