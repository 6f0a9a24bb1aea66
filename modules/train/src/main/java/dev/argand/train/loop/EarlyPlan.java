package dev.argand.train.loop;

import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.internal.Meanwhile;
import dev.argand.core.plugin.Registry;
import dev.argand.train.data.internal.Block;
import dev.argand.train.graph.GraphComparison;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.TrainingStep;
import dev.argand.train.settings.Keys;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * A training step that is planned while the data are read. Its graph is a guess, for samples of the
 * declared shape, since the data decide the real one: recordings are cut into frames, and scales
 * are measured. The plan serves only if the real graph turns out the same. Otherwise it has still
 * got the planner's own code compiled.
 */
public final class EarlyPlan {
  private record Guess(Registry registry, Graph graph, CompletableFuture<Executable> executable) {}

  private static final int HEAP_BYTES_PER_WEIGHT = 256;
  private static final CompletableFuture<Optional<Guess>> NONE =
      CompletableFuture.completedFuture(Optional.empty());

  private final AtomicReference<CompletableFuture<Optional<Guess>>> started =
      new AtomicReference<>(NONE);

  /** Nothing is planned yet. */
  public EarlyPlan() {}

  /** Gives what {@code reading} does, and plans meanwhile unless it has already. */
  public <T> T during(Problem problem, Supplier<T> reading) {
    // A wrong guess holds the weights and their moments a second time.
    boolean isLarge =
        problem.network().parameterCount()
            > Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_WEIGHT;
    return isLarge || problem.settings().isFullBatch()
        ? reading.get()
        : Meanwhile.of(reading, List.of(() -> plan(problem)));
  }

  private void plan(Problem problem) {
    CompletableFuture<Optional<Guess>> guess = new CompletableFuture<>();
    if (!started.compareAndSet(NONE, guess)) {
      return;
    }
    CompletableFuture<Executable> planned = new CompletableFuture<>();
    try {
      Block sample = BenchmarkStep.random(problem, 1);
      Graph graph = new TrainingStep(problem).graph(List.of(sample.input(), sample.target()));
      guess.complete(Optional.of(new Guess(problem.network().registry(), graph, planned)));
      Executable executable = problem.compile(graph);
      executable.prepare(problem.settings().get(Keys.BATCH));
      planned.complete(executable);
    } finally {
      // After a fault, nobody must be left waiting.
      guess.complete(Optional.empty());
      planned.cancel(false);
    }
  }

  /** The graph's executable, which is the one planned if that fits. It is given away only once. */
  Executable compile(Problem problem, Graph graph) {
    return started
        .getAndSet(NONE)
        .join()
        .filter(guess -> guess.registry.equals(problem.network().registry()))
        .filter(guess -> GraphComparison.areAlike(guess.graph, graph))
        .flatMap(
            guess -> guess.executable.handle((planned, _) -> Optional.ofNullable(planned)).join())
        .orElseGet(() -> problem.compile(graph));
  }
}
