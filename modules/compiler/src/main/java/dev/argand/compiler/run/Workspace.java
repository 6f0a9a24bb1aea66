package dev.argand.compiler.run;

import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.lower.LoopProgram;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.optimize.ThreadTime;
import dev.argand.compiler.schedule.Scheduler;
import dev.argand.compiler.schedule.ThreadTuner;
import dev.argand.compiler.threads.Team;
import dev.argand.core.Plane;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The memory for one run of a plan at a time, and the running of it. The whole team runs the phases
 * that come once for the batch. For those of the tiles it splits into workers, which take
 * {@linkplain Scheduler#turns turns} as they come free.
 */
final class Workspace {
  private static final Batch NO_BATCH = Batch.of(List.of());

  /** What moving one number in or out takes, in operations. */
  private static final int WORK_PER_COPY = 32;

  /** What clearing one number takes. */
  private static final int WORK_PER_ZERO = 2;

  /** The workers for so many threads and tiles. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Crew(int threads, int tiles, Worker whole, Worker[] workers) {}

  private final BoundProgram plan;
  private final VariableStore state;
  private final LoopProgram program;
  private final Tiling tiling;
  private final Plane variables;
  private final Plane shared;
  private final List<Plane> tiles = new ArrayList<>();
  private final List<WorkerMemory> memories = new ArrayList<>();
  private final Transfer[] inputs;
  private final Transfer[] outputs;
  private final Chore clearing;
  private final Chore loading;
  private final Chore storing;
  private final Team.Turns turns = this::takeTurn;

  private final ThreadTuner tuner = new ThreadTuner();
  private final Map<Integer, Crew> crewsByThreads = new HashMap<>();

  /** Whether the first phase, which packs the weights, depends on the number of samples too. */
  private final boolean preparesForSize;

  private Crew crew;
  private long preparedVersion = -1;
  private int preparedSize;
  private Batch batch = NO_BATCH;
  private List<Tensor.Builder> results = List.of();
  private int phase;

  /**
   * Work around the statements, such as moving a tile's samples in, which takes so many operations.
   */
  private record Chore(Task task, double work) {
    void run(Worker worker) {
      worker.divide(task, ThreadTime.partitions(work, worker.threads()));
    }
  }

  Workspace(BoundProgram plan, VariableStore state) {
    this.plan = plan;
    this.state = state;
    program = plan.program();
    tiling = plan.tiling();
    variables = state.memory();
    shared = Plane.zeros(variables.precision(), program.sharedSize());
    preparesForSize =
        program.phases().getFirst().stream()
            .flatMap(statement -> statement.reads().stream())
            .anyMatch(read -> read.buffer().equals(program.batchSize()));
    crew = new Crew(0, 0, worker(1), new Worker[0]);
    inputs = program.inputs().stream().map(Transfer::new).toArray(Transfer[]::new);
    outputs = program.outputs().stream().map(Transfer::new).toArray(Transfer[]::new);
    double summed = program.accumulators().stream().mapToDouble(Buffer::slotStride).sum();
    clearing = new Chore(this::clearSlot, WORK_PER_ZERO * summed);
    loading = transfer(this::load, program.inputs());
    storing =
        transfer(
            (memory, partition, partitions) -> store(true, memory, partition, partitions),
            program.outputs());
  }

  /** Whether the variables still lie in the array that this workspace reads. */
  @SuppressWarnings("ReferenceEquality")
  boolean isCurrent() {
    return variables == state.memory();
  }

  ThreadTuner tuner() {
    return tuner;
  }

  /** Runs a batch on at most so many of a team's threads. */
  void run(Batch samples, List<Tensor.Builder> into, Team team, int threads) {
    batch = samples;
    results = into;
    organize(team, Math.min(threads, team.size()), Math.ceilDiv(batch.size(), tiling.tile()));
    shared.set(program.batchSize().address(), batch.size());
    if (preparedVersion != state.version() || (preparesForSize && preparedSize != batch.size())) {
      preparedVersion = -1;
      runOnce(0);
      preparedVersion = state.version();
      preparedSize = batch.size();
    }
    for (phase = 1; phase < program.phases().size(); phase += 2) {
      team.deal(turns, plan.scheduler().turns(crew.tiles), crew.workers.length);
      runOnce(phase + 1);
    }
    store(false, crew.whole.memory(), 0, 1);
    for (int index = 0; index < memories.size(); index++) {
      memories.get(index).endLoans();
    }
    batch = NO_BATCH;
    results = List.of();
  }

  private void organize(Team team, int threads, int tileCount) {
    crew = crewsByThreads.getOrDefault(threads, crew);
    if (crew.threads != threads || crew.tiles != tileCount) {
      Scheduler.Division division = plan.scheduler().divide(tileCount, threads);
      Worker whole = worker(threads);
      crew =
          new Crew(
              threads, tileCount, whole, whole.groups(division.workers(), division.threadsEach()));
      crewsByThreads.put(threads, crew);
      while (tiles.size() < (program.isStaged() ? tileCount : division.workers())) {
        tiles.add(Plane.zeros(shared.precision(), program.tileSize()));
      }
    }
    crew.whole.lead(team);
    Worker.lead(crew.workers, team);
  }

  private Worker worker(int threads) {
    while (memories.size() < threads) {
      memories.add(new WorkerMemory(variables, shared, program.stripSize()));
    }
    return new Worker(memories.subList(0, threads).toArray(WorkerMemory[]::new));
  }

  private void runOnce(int evenPhase) {
    crew.whole.memory().useSlot(0);
    crew.whole.run(plan.phases(tiling.tile()).get(evenPhase).stages(crew.threads));
  }

  /** A slot's tiles are one turn, so its sums have the same order whoever takes it. */
  private void takeTurn(int turn, int index) {
    Worker worker = crew.workers[index];
    if (program.sumsOverBatch()) {
      openSlot(turn, worker);
    }
    for (int tile = turn; tile < crew.tiles; tile += plan.scheduler().turns(crew.tiles)) {
      Plane plane = tiles.get(program.isStaged() ? tile : index);
      worker.memory().useTile(plane, batch.seed(), tile * tiling.tile());
      runTile(worker);
    }
  }

  private void openSlot(int slot, Worker worker) {
    worker.memory().useSlot(slot);
    if (phase == 1) {
      clearing.run(worker);
    }
  }

  private void clearSlot(WorkerMemory memory, int partition, int partitions) {
    for (int index = 0; index < program.accumulators().size(); index++) {
      Buffer sum = program.accumulators().get(index);
      int from = Task.start(sum.slotStride(), partition, partitions);
      int to = Task.start(sum.slotStride(), partition + 1, partitions);
      shared.clear(sum.address() + memory.slot() * sum.slotStride() + from, to - from);
    }
  }

  private void runTile(Worker worker) {
    boolean lentInputs = lendInputs(worker.memory());
    boolean lentOutputs = lendOutputs(worker.memory());
    if (phase == 1 && !lentInputs) {
      loading.run(worker);
    }
    worker.run(plan.phases(samples(worker.memory())).get(phase).stages(worker.threads()));
    if (phase == program.phases().size() - 2 && !lentOutputs) {
      storing.run(worker);
    }
  }

  /** Lends those inputs whose samples lie as the tile wants them; tells whether all do. */
  private boolean lendInputs(WorkerMemory memory) {
    int first = memory.firstSample();
    int row = batch.rows().applyAsInt(first);
    boolean inOrder = samples(memory) == tiling.tile();
    for (int lane = 1; inOrder && lane < tiling.tile(); lane++) {
      inOrder = batch.rows().applyAsInt(first + lane) == row + lane;
    }
    boolean all = true;
    for (int index = 0; index < inputs.length; index++) {
      Tensor input = batch.inputs().get(index);
      boolean suits = inOrder && inputs[index].suits(input.domain(), input.precision(), memory);
      for (int part = 0; inputs[index].isLoan() && part < inputs[index].parts(); part++) {
        inputs[index].lend(part, suits ? input.plane(part) : null, row, memory);
      }
      all &= suits;
    }
    return all;
  }

  private boolean lendOutputs(WorkerMemory memory) {
    boolean all = true;
    for (int index = 0; index < outputs.length; index++) {
      Tensor.Builder room = results.get(index);
      boolean suits =
          samples(memory) == tiling.tile()
              && outputs[index].suits(room.domain(), room.plane(0).precision(), memory);
      for (int part = 0; outputs[index].isLoan() && part < outputs[index].parts(); part++) {
        outputs[index].lend(part, suits ? room.plane(part) : null, memory.firstSample(), memory);
      }
      all &= suits || !program.outputs().get(index).batched();
    }
    return all;
  }

  private Chore transfer(Task move, List<LoopProgram.Port> ports) {
    double numbers =
        ports.stream()
            .filter(LoopProgram.Port::batched)
            .mapToDouble(port -> port.shape().entries())
            .sum();
    return new Chore(
        plan.binder().timed(move, List.of(LoopProgram.Port.LABEL), "transfer"),
        WORK_PER_COPY * numbers * tiling.tile());
  }

  private int samples(WorkerMemory memory) {
    return Math.min(tiling.tile(), batch.size() - memory.firstSample());
  }

  private void load(WorkerMemory memory, int partition, int partitions) {
    int first = memory.firstSample();
    int samples = samples(memory);
    int[] firsts = memory.integers(tiling.tile());
    for (int input = 0; input < inputs.length; input++) {
      int size = program.inputs().get(input).shape().size();
      for (int lane = 0; lane < tiling.tile(); lane++) {
        // Spare lanes repeat a sample: left-over numbers could be subnormal, which is slow.
        firsts[lane] = size * batch.rows().applyAsInt(first + Math.min(lane, samples - 1));
      }
      inputs[input].load(
          batch.inputs().get(input), firsts, tiling.tile(), memory, partition, partitions);
    }
  }

  private void store(boolean batched, WorkerMemory memory, int partition, int partitions) {
    int first = batched ? memory.firstSample() : 0;
    int samples = batched ? samples(memory) : 1;
    for (int output = 0; output < outputs.length; output++) {
      if (program.outputs().get(output).batched() == batched) {
        outputs[output].store(memory, samples, results.get(output), first, partition, partitions);
      }
    }
  }
}
