package dev.argand.train.loop;

import com.google.common.primitives.Doubles;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.Seeds;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.loader.FrameSequence;
import dev.argand.train.settings.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The batches of mini-batch training for frames that pass on a state: truncated backpropagation
 * through time. On entering a pool, its states are found for the present weights. Each step then
 * leaves the states for the frames that follow its own, which the next step takes. The gradient
 * stops at a frame's start.
 */
final class RecurrentBatches {
  private static final String STATES = "@frame-states";
  private static final String VISIT = "@frame-visit";

  private final List<FrameSequence> pools;
  private final StateSolver solver;
  private final long seed;
  private final List<List<int[]>> schedules = new ArrayList<>();
  private final NavigableMap<Long, Integer> byFirstStep = new TreeMap<>();
  private long steps;

  /** The pool that the states are for, counted through all epochs; −1 for none. */
  private long visit = -1;

  private double[][] states = {};
  private int[] frames = {};

  RecurrentBatches(Problem problem, DataLoader loader, StateSolver solver) {
    this.pools = loader.sequences();
    this.solver = solver;
    this.seed = problem.seed();
    for (FrameSequence pool : pools) {
      byFirstStep.put(steps, schedules.size());
      schedules.add(pool.schedule(problem.settings().get(Keys.BATCH)));
      steps += schedules.getLast().size();
    }
  }

  /** The batch of a step, counted from 0. */
  Batch get(long number, Supplier<Map<String, Tensor>> weights) {
    Map.Entry<Long, Integer> found = byFirstStep.floorEntry(number % steps);
    int index = found.getValue();
    long wanted = number / steps * pools.size() + index;
    if (visit != wanted) {
      solver.set(weights.get());
      boolean follows = index > 0 && visit == wanted - 1;
      for (int pool = follows ? index : 0; pool <= index; pool++) {
        states =
            solver.states(pools.get(pool), pool == 0 ? new double[0] : states[states.length - 1]);
      }
      visit = wanted;
    }
    frames = schedules.get(index).get((int) (number % steps - found.getKey()));
    return new Batch(
        pools.get(index).read(frames, states),
        frames.length,
        at -> at,
        Seeds.of(seed, Seeds.NOISE, number));
  }

  /** Takes the states that a step on the latest batch ended with. */
  void carry(List<Tensor.Builder> outputs) {
    FrameSequence pool = pools.get((int) (visit % pools.size()));
    for (int row = 0; row < frames.length; row++) {
      int next = frames[row] + 1;
      if (next == pool.size() || pool.continues(next)) {
        states[next] = StateSolver.stateIn(outputs, row, pool.stateSize());
      }
    }
  }

  /** What a checkpoint must hold. */
  Map<String, Tensor> state() {
    return visit < 0
        ? Map.of()
        : Map.of(
            VISIT, Tensor.real(Shape.of(1), (double) visit),
            STATES, Tensor.real(Shape.of(states.length, states[0].length), Doubles.concat(states)));
  }

  /** Goes back to a state; without one, the frames' states are found anew. */
  void restore(Map<String, Tensor> state) {
    Tensor saved = state.get(STATES);
    visit = saved == null ? -1 : (long) Objects.requireNonNull(state.get(VISIT)).re(0);
    if (saved != null) {
      states = new double[saved.shape().get(0)][];
      Arrays.setAll(states, row -> saved.slice(0, row, row + 1).toDoubles());
    }
  }
}
