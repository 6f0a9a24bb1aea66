package dev.argand.compiler.run;

import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.lower.LoopProgram;
import dev.argand.compiler.lower.Tiling;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A graph made ready for one tiling, with the workspaces of those who are running it. */
final class BoundProgram {
  private final Tiling tiling;
  private final Binder binder;
  private final VariableStore state;

  private final LoopProgram program;
  private final Launch[][] full;
  private final AtomicReferenceArray<Launch[][]> bySamples;
  // One caller at a time is the usual case, and a queue would allocate for each.
  private final AtomicReference<@Nullable Workspace> ready = new AtomicReference<>();
  private final Queue<Workspace> spare = new ConcurrentLinkedQueue<>();

  BoundProgram(LoopProgram program, Tiling tiling, VariableStore state, Binder binder) {
    this.program = program;
    this.tiling = tiling;
    this.state = state;
    this.binder = binder;
    full =
        program.phases().stream()
            .map(phase ->
                phase.stream()
                    .map(statement -> binder.launch(statement, tiling.partitions()))
                    .toArray(Launch[]::new))
            .toArray(Launch[][]::new);
    bySamples = new AtomicReferenceArray<>(tiling.tile() + 1);
    bySamples.set(tiling.tile(), full);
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

  /** The steps of each phase, for a tile that holds this many samples. */
  Launch[][] launches(int samples) {
    Launch[][] launches = bySamples.get(samples);
    if (launches == null) {
      launches = full.clone();
      for (int phase = 1; phase < launches.length; phase += 2) {
        launches[phase] = full[phase].clone();
        for (int index = 0; index < launches[phase].length; index++) {
          Statement statement = program.phases().get(phase).get(index);
          if (statement.sumsSamples()) {
            launches[phase][index] =
                binder.launch(statement.forSamples(samples), tiling.partitions());
          }
        }
      }
      bySamples.set(samples, launches);
    }
    return launches;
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
