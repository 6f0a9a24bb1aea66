package dev.argand.train;

import static com.google.common.base.Preconditions.checkState;
import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.REGISTRY;
import static dev.argand.train.Fixtures.complex;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.train.data.Examples;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is planned while data are read is used if it fits, and never changes a result. */
class PlanWhileReadingTest {
  private static final RunSettings WATCHED = EXACT.withBackend("watched");

  private final Watched backend = new Watched();

  /** Notes the thread on which each graph is compiled. */
  private static final class Watched implements Backend {
    final List<Thread> compilers = new CopyOnWriteArrayList<>();
    final Semaphore compiled = new Semaphore(0);
    private final Thread caller = Thread.currentThread();
    volatile boolean refusesOtherThreads;

    @Override
    public String name() {
      return "watched";
    }

    @Override
    public String summary() {
      return "the scalar backend";
    }

    @Override
    public int priority() {
      return 0;
    }

    @Override
    public Executable compile(Graph graph, Precision precision, int threads) {
      compilers.add(Thread.currentThread());
      compiled.release();
      checkState(!refusesOtherThreads || Thread.currentThread().equals(caller));
      return EXACT.compile(REGISTRY, graph);
    }

    /** A read that lasts until something is being compiled. */
    <T> T slowly(T data) {
      assertThat(Uninterruptibles.tryAcquireUninterruptibly(compiled, 1, MINUTES)).isTrue();
      return data;
    }

    long compiledByCaller() {
      return compilers.stream().filter(Thread.currentThread()::equals).count();
    }
  }

  private Network network(String layers, String train) {
    String text =
        "input: {shape: [1, 8], type: complex}\nlayers: [%s]\ntrain: {epochs: 2, batch: 3, %s}"
            .formatted(layers, train);
    return Network.of(ModelFiles.parse(text), REGISTRY.with(backend), 1, Precision.DOUBLE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          conv: {channels: 1, kernel: 3}, modrelu | seed: 1           | 8 | 0
          gru: 1                                  | seed: 1           | 8 | 0
          gru: 1                                  | seed: 1           | 9 | 1
          conv: {channels: 1, kernel: 3}          | standardize: true | 8 | 1
          """)
  void aStepIsCompiledAgainOnlyIfTheDataChangeItsGraph(
      String layers, String train, int length, int compiledAgain) {
    Network network = network(layers, train);
    Examples data = Examples.of(complex(1, 7, 1, length), complex(2, 7, 1, length));
    Trainer trainer = Trainer.of(network, WATCHED);
    Examples read = trainer.planWhile(() -> backend.slowly(data));
    Network trained = trainer.on(network).fit(read);

    assertThat(backend.compiledByCaller()).isEqualTo(compiledAgain);
    assertThat(trained.weights()).isEqualTo(Trainer.of(network, EXACT).fit(data).weights());
    // The plan's variables belong to the first run.
    assertThat(trainer.fit(data).weights()).isEqualTo(trained.weights());
  }

  @ParameterizedTest
  @CsvSource({"'conv: {channels: 1, kernel: 3}', 1, 9000", "'flatten, dense: 2', 5, 8"})
  void aPredictionTakesWhatWasPlanned(String layers, int samples, int length) {
    Network network = network(layers, "");
    Tensor input = complex(1, samples, 1, length);
    Predictor predictor = network.predictor(WATCHED);
    Tensor output = predictor.predict(predictor.planWhile(() -> backend.slowly(input)));

    assertThat(backend.compiledByCaller()).isZero();
    assertThat(output).isEqualTo(network.predictor(EXACT).predict(input));
  }

  @Test
  void aFaultInPlanningLeavesTheCallerToPlan() {
    backend.refusesOtherThreads = true;
    Network network = network("modrelu", "");
    Examples data = Examples.of(complex(1, 7, 1, 8), complex(2, 7, 1, 8));
    Trainer trainer = Trainer.of(network, WATCHED);
    Network trained = trainer.fit(trainer.planWhile(() -> backend.slowly(data)));

    assertThat(backend.compiledByCaller()).isOne();
    assertThat(trained.weights()).isEqualTo(Trainer.of(network, EXACT).fit(data).weights());
  }

  @Test
  void aPlanDoesNotServeANetworkWithOtherPlugins() {
    Network network = network("modrelu", "");
    Examples data = Examples.of(complex(1, 7, 1, 8), complex(2, 7, 1, 8));
    Trainer trainer = Trainer.of(network, WATCHED);
    Examples read = trainer.planWhile(() -> backend.slowly(data));
    Watched other = new Watched();
    Network same = Network.of(network.model(), REGISTRY.with(other), 1, Precision.DOUBLE);
    var _ = trainer.on(same).fit(read);

    assertThat(other.compiledByCaller()).isOne();
  }

  @Test
  void aFaultInReadingReachesTheCaller() {
    Trainer trainer = Trainer.of(network("modrelu", ""), WATCHED);
    ArgandException fault = new ArgandException("unreadable");
    assertThatThrownBy(() ->
            trainer.planWhile(() -> {
              throw backend.slowly(fault);
            }))
        .isSameAs(fault);
  }
}
