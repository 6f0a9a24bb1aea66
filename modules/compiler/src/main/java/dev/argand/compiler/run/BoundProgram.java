package dev.argand.compiler.run;

import dev.argand.compiler.lower.LoopProgram;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.schedule.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A graph made ready for one tiling, with the workspaces of those who are running it. */
final class BoundProgram {
  private final Tiling tiling;
  private final Binder binder;
  private final VariableStore state;
  private final LoopProgram program;
  private final Scheduler scheduler;
  private final List<Phase> full;
  private final AtomicReferenceArray<@Nullable List<Phase>> bySamples;
  // One caller at a time is the usual case, and a queue would allocate for each.
  private final AtomicReference<@Nullable Workspace> ready = new AtomicReference<>();
  private final Queue<Workspace> spare = new ConcurrentLinkedQueue<>();

  /** The statements of a phase, and their stages for each number of threads that has run them. */
  final class Phase {
    private final List<Launch> launches;
    private final Map<Integer, List<Stage>> stages = new ConcurrentHashMap<>();
    private final Function<Integer, List<Stage>> staging;

    private Phase(List<Launch> launches) {
      this.launches = launches;
      staging = threads -> Staging.of(launches, threads);
    }

    List<Launch> launches() {
      return launches;
    }

    List<Stage> stages(int threads) {
      return stages.computeIfAbsent(threads, staging);
    }

    /** The phase for a tile that is not full, whose spare lanes must stay out of the sums. */
    private Phase forSamples(int samples) {
      return new Phase(
          launches.stream()
              .map(launch ->
                  launch.statement().sumsSamples()
                      ? binder.launch(launch.statement().forSamples(samples))
                      : launch)
              .toList());
    }
  }

  BoundProgram(
      LoopProgram program, Tiling tiling, Scheduler scheduler, VariableStore state, Binder binder) {
    this.program = program;
    this.tiling = tiling;
    this.scheduler = scheduler;
    this.state = state;
    this.binder = binder;
    full = program.phases().stream().map(binder::launches).map(Phase::new).toList();
    bySamples = new AtomicReferenceArray<>(tiling.tile() + 1);
    bySamples.set(tiling.tile(), full);
  }

  Scheduler scheduler() {
    return scheduler;
  }

  Tiling tiling() {
    return tiling;
  }

  Binder binder() {
    return binder;
  }

  LoopProgram program() {
    return program;
  }

  /** The phases, for a tile that holds this many samples. */
  List<Phase> phases(int samples) {
    List<Phase> phases = bySamples.get(samples);
    if (phases == null) {
      phases =
          IntStream.range(0, full.size())
              .mapToObj(
                  phase -> phase % 2 == 1 ? full.get(phase).forSamples(samples) : full.get(phase))
              .toList();
      bySamples.set(samples, phases);
    }
    return phases;
  }

  Workspace acquire() {
    Workspace workspace = ready.getAndSet(null);
    workspace = workspace == null ? spare.poll() : workspace;
    return workspace == null || !workspace.isCurrent() ? new Workspace(this, state) : workspace;
  }

  void release(Workspace workspace) {
    if (!ready.compareAndSet(null, workspace)) {
      spare.add(workspace);
    }
  }
}
