package dev.argand.compiler.run;

import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Memory;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.lower.Program;
import dev.argand.compiler.lower.Tiling;
import dev.argand.core.Plane;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The memory for one run of a plan at a time, and the running of it. */
final class Workspace {
  private static final Batch NO_BATCH = Batch.of(List.of());

  private final Plan plan;
  private final State state;
  private final Program program;
  private final Tiling tiling;
  private final Plane shared;
  private final List<Plane> tiles = new ArrayList<>();
  private final Memory[] workers;
  private final Memory[] sharers;
  private final Transfer[][] inputs;
  private final Transfer[][] outputs;
  private final Step loading;
  private final Step storing;
  private final AtomicInteger nextTile = new AtomicInteger();
  private final Team.Job tileJob = (worker, count) -> runTiles(worker);
  private final Team.Job taskJob = this::runShare;

  private long preparedVersion = -1;
  private int preparedSize;
  private Batch batch = NO_BATCH;
  private List<Tensor.Builder> results = List.of();
  private int phase;
  private Task task = (memory, share, shares) -> {};

  Workspace(Plan plan, State state) {
    this.plan = plan;
    this.state = state;
    program = plan.program();
    tiling = plan.tiling();
    shared = Plane.zeros(state.memory().precision(), program.sharedSize());
    workers =
        IntStream.range(0, tiling.workers())
            .mapToObj(worker -> new Memory(state.memory(), shared, program.stripSize(), worker))
            .toArray(Memory[]::new);
    sharers =
        IntStream.range(0, tiling.shares())
            .mapToObj(share -> new Memory(state.memory(), shared, program.stripSize(), 0))
            .toArray(Memory[]::new);
    inputs = program.inputs().stream().map(Transfer::of).toArray(Transfer[][]::new);
    outputs = program.outputs().stream().map(Transfer::of).toArray(Transfer[][]::new);
    loading = transfer(this::load, program.inputs());
    storing =
        transfer((memory, share, shares) -> store(true, memory, share, shares), program.outputs());
  }

  void run(Batch samples, List<Tensor.Builder> into) {
    batch = samples;
    results = into;
    while (tiles.size() < (isStaged() ? tileCount() : workers.length)) {
      tiles.add(Plane.zeros(shared.precision(), program.tileSize()));
    }
    Step[][] steps = plan.steps(tiling.tile());
    if (preparedVersion != state.version() || preparedSize != batch.size()) {
      preparedVersion = -1;
      shared.set(program.batchSize().address(), batch.size());
      runSteps(steps[0], sharers[0], true);
      preparedVersion = state.version();
      preparedSize = batch.size();
    }
    for (phase = 1; phase < steps.length; phase += 2) {
      nextTile.set(0);
      Team.run(tileJob, workers.length);
      runSteps(steps[phase + 1], sharers[0], true);
    }
    store(false, sharers[0], 0, 1);
    batch = NO_BATCH;
    results = List.of();
  }

  /** With sums over the batch in mid-graph, each tile keeps its own memory from phase to phase. */
  private boolean isStaged() {
    return program.phases().size() > 3;
  }

  private int tileCount() {
    return Math.ceilDiv(batch.size(), tiling.tile());
  }

  private void runTiles(int worker) {
    Memory memory = workers[worker];
    List<Buffer> accumulators = program.accumulators();
    if (accumulators
        .isEmpty()) { // No sum runs over several tiles, so a slow thread can simply take fewer.
      for (int tile = worker;
          tile < tileCount();
          tile = workers.length + nextTile.getAndIncrement()) {
        runTile(tile, memory);
      }
      return;
    }
    for (int index = 0; phase == 1 && index < accumulators.size(); index++) {
      Buffer sum = accumulators.get(index);
      shared.clear(sum.address() + worker * sum.workerStride(), sum.workerStride());
    }
    for (int tile = worker; tile < tileCount(); tile += workers.length) {
      runTile(tile, memory);
    }
  }

  private void runTile(int tile, Memory memory) {
    Plane plane = tiles.get(isStaged() ? tile : memory.worker());
    int first = tile * tiling.tile();
    memory.useTile(plane, batch.seed(), first);
    boolean alone = workers.length == 1;
    for (int share = 0; alone && share < sharers.length; share++) {
      sharers[share].useTile(plane, batch.seed(), first);
    }

    if (phase == 1) {
      run(loading, memory, alone);
    }
    runSteps(plan.steps(samples(memory))[phase], memory, alone);
    if (phase == program.phases().size() - 2) {
      run(storing, memory, alone);
    }
  }

  private void runSteps(Step[] steps, Memory memory, boolean mayShare) {
    for (Step step : steps) {
      run(step, memory, mayShare);
    }
  }

  private void run(Step step, Memory memory, boolean mayShare) {
    if (mayShare && step.shares() > 1) {
      task = step.task();
      Team.run(taskJob, step.shares());
    } else {
      step.task().run(memory, 0, 1);
    }
  }

  private void runShare(int share, int shares) {
    task.run(sharers[share], share, shares);
  }

  private Step transfer(Task move, List<Program.Port> ports) {
    double numbers =
        ports.stream()
            .filter(Program.Port::batched)
            .mapToDouble(port -> port.shape().entries())
            .sum();
    return Step.of(move, 2 * numbers * tiling.tile(), tiling.shares());
  }

  private int samples(Memory memory) {
    return Math.min(tiling.tile(), batch.size() - memory.firstSample());
  }

  private void load(Memory memory, int share, int shares) {
    int first = memory.firstSample();
    int samples = samples(memory);
    int[] firsts = memory.integers(tiling.tile());
    for (int input = 0; input < inputs.length; input++) {
      int size = program.inputs().get(input).shape().size();
      for (int lane = 0; lane < tiling.tile(); lane++) {
        // Spare lanes repeat a sample: left-over numbers could be subnormal, which is slow.
        firsts[lane] = size * batch.rows().applyAsInt(first + Math.min(lane, samples - 1));
      }
      for (Transfer part : inputs[input]) {
        part.load(batch.inputs().get(input), firsts, tiling.tile(), memory, share, shares);
      }
    }
  }

  private void store(boolean batched, Memory memory, int share, int shares) {
    int first = batched ? memory.firstSample() : 0;
    int samples = batched ? samples(memory) : 1;
    for (int output = 0; output < outputs.length; output++) {
      if (program.outputs().get(output).batched() == batched) {
        for (Transfer part : outputs[output]) {
          part.store(memory, samples, results.get(output), first, share, shares);
        }
      }
    }
  }
}
