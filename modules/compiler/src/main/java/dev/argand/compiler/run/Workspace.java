package dev.argand.compiler.run;

import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.lower.LoopProgram;
import dev.argand.compiler.lower.Tiling;
import dev.argand.core.Plane;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The memory for one run of a plan at a time, and the running of it. */
final class Workspace {
  private static final Batch NO_BATCH = Batch.of(List.of());

  private final BoundProgram plan;
  private final VariableStore state;
  private final LoopProgram program;
  private final Tiling tiling;
  private final Plane variables;
  private final Plane shared;
  private final List<Plane> tiles = new ArrayList<>();
  private final WorkerMemory[] workers;
  private final WorkerMemory[] partitionMemories;
  private final Transfer[][] inputs;
  private final Transfer[][] outputs;
  private final Launch loading;
  private final Launch storing;
  private final AtomicInteger nextTile = new AtomicInteger();
  private final ThreadPool.Job tileJob = (worker, count) -> runTiles(worker);
  private final ThreadPool.Job taskJob = this::runPartition;

  private final BiConsumer<Launch, WorkerMemory> inPartitions = this::runInPartitions;
  private long preparedVersion = -1;
  private int preparedSize;
  private Batch batch = NO_BATCH;
  private List<Tensor.Builder> results = List.of();
  private int phase;
  private Task task = (memory, partition, partitions) -> {};

  Workspace(BoundProgram plan, VariableStore state) {
    this.plan = plan;
    this.state = state;
    program = plan.program();
    tiling = plan.tiling();
    variables = state.memory();
    shared = Plane.zeros(variables.precision(), program.sharedSize());
    workers =
        IntStream.range(0, tiling.workers())
            .mapToObj(worker -> new WorkerMemory(variables, shared, program.stripSize(), worker))
            .toArray(WorkerMemory[]::new);
    partitionMemories =
        IntStream.range(0, tiling.partitions())
            .mapToObj(partition -> new WorkerMemory(variables, shared, program.stripSize(), 0))
            .toArray(WorkerMemory[]::new);
    inputs = program.inputs().stream().map(Transfer::of).toArray(Transfer[][]::new);
    outputs = program.outputs().stream().map(Transfer::of).toArray(Transfer[][]::new);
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

  void run(Batch samples, List<Tensor.Builder> into) {
    batch = samples;
    results = into;
    while (tiles.size() < (program.isStaged() ? tileCount() : workers.length)) {
      tiles.add(Plane.zeros(shared.precision(), program.tileSize()));
    }
    Launch[][] launches = plan.launches(tiling.tile());
    if (preparedVersion != state.version() || preparedSize != batch.size()) {
      preparedVersion = -1;
      shared.set(program.batchSize().address(), batch.size());
      runLaunches(launches[0], partitionMemories[0], true);
      preparedVersion = state.version();
      preparedSize = batch.size();
    }
    for (phase = 1; phase < launches.length; phase += 2) {
      nextTile.set(0);
      ThreadPool.run(tileJob, workers.length);
      runLaunches(launches[phase + 1], partitionMemories[0], true);
    }
    store(false, partitionMemories[0], 0, 1);
    batch = NO_BATCH;
    results = List.of();
  }

  private int tileCount() {
    return Math.ceilDiv(batch.size(), tiling.tile());
  }

  private void runTiles(int worker) {
    WorkerMemory memory = workers[worker];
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

  private void runTile(int tile, WorkerMemory memory) {
    Plane plane = tiles.get(program.isStaged() ? tile : memory.worker());
    int first = tile * tiling.tile();
    memory.useTile(plane, batch.seed(), first);
    boolean alone = workers.length == 1;
    for (int partition = 0; alone && partition < partitionMemories.length; partition++) {
      partitionMemories[partition].useTile(plane, batch.seed(), first);
    }

    if (phase == 1) {
      run(loading, memory, alone);
    }
    runLaunches(plan.launches(samples(memory))[phase], memory, alone);
    if (phase == program.phases().size() - 2) {
      run(storing, memory, alone);
    }
  }

  private void runLaunches(Launch[] launches, WorkerMemory memory, boolean mayPartition) {
    for (Launch launch : launches) {
      run(launch, memory, mayPartition);
    }
  }

  private void run(Launch launch, WorkerMemory memory, boolean mayPartition) {
    if (mayPartition && launch.partitions() > 1) {
      task = launch.task();
      for (WorkerMemory other : partitionMemories) {
        other.useStep(memory.step());
      }
      ThreadPool.run(taskJob, launch.partitions());
    } else if (mayPartition && launch.task() instanceof IterationTask steps) {
      steps.run(memory, inPartitions);
    } else {
      launch.task().run(memory, 0, 1);
    }
  }

  private void runInPartitions(Launch launch, WorkerMemory memory) {
    run(launch, memory, true);
  }

  private void runPartition(int partition, int partitions) {
    task.run(partitionMemories[partition], partition, partitions);
  }

  private Launch transfer(Task move, List<LoopProgram.Port> ports) {
    double numbers =
        ports.stream()
            .filter(LoopProgram.Port::batched)
            .mapToDouble(port -> port.shape().entries())
            .sum();
    return Launch.of(
        plan.binder().timed(move, List.of("input and output"), "transfer"),
        2 * numbers * tiling.tile(),
        tiling.partitions());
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
      for (Transfer part : inputs[input]) {
        part.load(batch.inputs().get(input), firsts, tiling.tile(), memory, partition, partitions);
      }
    }
  }

  private void store(boolean batched, WorkerMemory memory, int partition, int partitions) {
    int first = batched ? memory.firstSample() : 0;
    int samples = batched ? samples(memory) : 1;
    for (int output = 0; output < outputs.length; output++) {
      if (program.outputs().get(output).batched() == batched) {
        for (Transfer part : outputs[output]) {
          part.store(memory, samples, results.get(output), first, partition, partitions);
        }
      }
    }
  }
}
