package dev.argand.train.loop;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.FrameSequence;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds the state that each recurrent frame starts from, and the loss's gradient for the state that
 * it ends with, as one run through the whole recording would give them.
 *
 * <p>One frame after another would leave the vector lanes idle. So the frames are shared out among
 * lanes, each of which starts from a guess and then runs on into the next lane's frames, correcting
 * them until its states agree to rounding with those that are there. A recurrence that forgets soon
 * costs little more than one batched pass. One that never forgets is run from end to end by the
 * first lane, and is as right.
 */
final class StateSolver {
  private static final int LANES = 32;

  /** A graph's output that follows the loss's sum and weight. */
  private static final int FIRST_EXTRA = 2;

  private final CompiledGraph forward;
  private final double rounding;

  StateSolver(Problem problem) {
    this(problem, Mode.PREDICTION);
  }

  StateSolver(Problem problem, Mode mode) {
    forward = problem.compile(mode, problem.run(), pass -> pass.graph(pass.nextState(), List.of()));
    rounding = 4 * (problem.run().precision() == Precision.SINGLE ? Math.ulp(1f) : Math.ulp(1.0));
  }

  void set(Map<String, Tensor> weights) {
    forward.set(weights);
  }

  /**
   * The state before each frame of a pool, and last the one after them all.
   *
   * @param entry the state that the previous pool ended with
   */
  double[][] states(FrameSequence pool, double[] entry) {
    double[][] states = new double[pool.size() + 1][pool.stateSize()];
    if (pool.continues(0)) {
      states[0] = entry;
    }
    settle(pool, 1, states, frames -> forward.run(Batch.of(pool.read(frames, states))));
    return states;
  }

  /**
   * The gradient for the state after each frame, and last that for the state before them all.
   *
   * @param exit the gradient for the state that the next pool starts from
   * @param gradients a graph whose first extra output is the gradient for its frames' states
   */
  double[][] gradients(
      FrameSequence pool, double[][] states, double[] exit, CompiledGraph gradients) {
    double[][] table = new double[pool.size() + 1][pool.stateSize()];
    table[pool.size() - 1] = exit;
    settle(pool, -1, table, frames -> gradients.run(Batch.of(pool.read(frames, states, table))));
    return table;
  }

  /** Runs frames until each one's result is in the table's row for its neighbour in a direction. */
  private void settle(
      FrameSequence pool,
      int direction,
      double[][] table,
      Function<int[], List<Tensor.Builder>> run) {
    int size = pool.size();
    int distance = Math.ceilDiv(size, LANES);
    BitSet due = new BitSet();
    for (int lead = 0; lead < size; lead += distance) {
      due.set(direction > 0 ? lead : size - 1 - lead);
    }
    int lanes = due.cardinality();
    BitSet reached = (BitSet) due.clone();
    while (!due.isEmpty()) {
      Collection<int[]> groups = pool.byWidth(due.stream());
      due.clear();
      for (int[] frames : groups) {
        // Batches of one size share a compiled plan.
        int[] filled = IntStream.range(0, lanes).map(at -> frames[at % frames.length]).toArray();
        List<Tensor.Builder> outputs = run.apply(filled);
        for (int lane = 0; lane < frames.length; lane++) {
          int next = frames[lane] + direction;
          boolean isInside = next >= 0 && next < size;
          boolean isLinked = next == size || pool.continues(Math.max(next, frames[lane]));
          int row = isInside ? next : size;
          double[] earlier = table[row];
          table[row] = isLinked ? stateIn(outputs, lane, pool.stateSize()) : earlier;
          if (isInside && (!reached.get(next) || differ(earlier, table[row]))) {
            reached.set(next);
            due.set(next);
          }
        }
      }
    }
  }

  /** One row of a run's first extra output. */
  static double[] stateIn(List<Tensor.Builder> outputs, int row, int size) {
    double[] state = new double[size];
    Arrays.setAll(state, at -> outputs.get(FIRST_EXTRA).get(0, row * size + at));
    return state;
  }

  /** The first entry is a flag, and says nothing of the others' size. */
  private boolean differ(double[] earlier, double[] later) {
    double largest = 0;
    double gap = 0;
    for (int at = 1; at < later.length; at++) {
      largest = Math.max(largest, Math.abs(later[at]));
      gap = Math.max(gap, Math.abs(later[at] - earlier[at]));
    }
    return !Arrays.equals(earlier, later)
        && (earlier[0] != later[0] || !(gap <= rounding * largest));
  }
}
