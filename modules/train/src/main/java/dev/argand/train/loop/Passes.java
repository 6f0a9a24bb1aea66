package dev.argand.train.loop;

import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.loader.FrameSequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Goes through all of a loader's rows in order, with the states that recurrent frames start from.
 */
final class Passes {
  /** Longer sums are finished in double precision. */
  private static final int ROWS_PER_RUN = 4096;

  private final DataLoader loader;
  private final StateSolver solver;

  Passes(Problem problem, DataLoader loader) {
    this.loader = loader;
    this.solver = new StateSolver(problem);
  }

  /** Hands over each pool as the inputs of a loss's graph at these weights. */
  void forEachPool(Map<String, Tensor> weights, Consumer<List<Tensor>> action) {
    loader.pools().forEach(action);
    solver.set(weights);
    double[] entry = {};
    for (FrameSequence pool : loader.sequences()) {
      double[][] states = solver.states(pool, entry);
      forEachWidth(pool, action, states);
      entry = states[pool.size()];
    }
  }

  void forEachBatch(Map<String, Tensor> weights, Consumer<Batch> action) {
    forEachPool(weights, inBatches(action));
  }

  /**
   * Runs a graph of gradients on all rows. Recurrent frames come with the gradient for the state
   * that they pass on, so that their gradients add up to that of the whole recording.
   */
  void differentiate(
      Map<String, Tensor> weights, CompiledGraph gradients, Consumer<List<Tensor.Builder>> sink) {
    gradients.set(weights);
    Consumer<List<Tensor>> action = inBatches(batch -> sink.accept(gradients.run(batch)));
    loader.pools().forEach(action);
    if (!loader.isRecurrent()) {
      return;
    }
    solver.set(weights);
    List<FrameSequence> pools = loader.sequences();
    List<double[]> entries = new ArrayList<>(List.of(new double[0]));
    for (FrameSequence pool : pools.subList(0, pools.size() - 1)) {
      entries.add(solver.states(pool, entries.getLast())[pool.size()]);
    }
    double[] exit = new double[pools.getLast().stateSize()];
    for (FrameSequence pool : pools.reversed()) {
      double[][] states = solver.states(pool, entries.removeLast());
      double[][] stateGradients = solver.gradients(pool, states, exit, gradients);
      forEachWidth(pool, action, states, stateGradients);
      exit = stateGradients[pool.size()];
    }
  }

  private static void forEachWidth(
      FrameSequence pool, Consumer<List<Tensor>> action, double[][]... tables) {
    pool.byWidth(IntStream.range(0, pool.size()))
        .forEach(frames -> action.accept(pool.read(frames, tables)));
  }

  private static Consumer<List<Tensor>> inBatches(Consumer<Batch> action) {
    return pool -> {
      for (Range rows : new Range(0, pool.getFirst().shape().get(0)).split(ROWS_PER_RUN)) {
        action.accept(new Batch(pool, (int) rows.length(), at -> (int) rows.from() + at, 0));
      }
    };
  }
}
