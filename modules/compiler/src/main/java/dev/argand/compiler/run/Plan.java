package dev.argand.compiler.run;

import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Target;
import dev.argand.compiler.lower.Lowering;
import dev.argand.compiler.lower.Program;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.rewrite.FlatGraph;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A graph made ready for one tiling, with the workspaces of those who are running it. */
final class Plan {
  private final Tiling tiling;
  private final Target target;
  private final State state;

  private final Program program;
  private final Step[][] full;
  private final AtomicReferenceArray<Step[][]> bySamples;
  // One caller at a time is the usual case, and a queue would allocate for each.
  private final AtomicReference<@Nullable Workspace> ready = new AtomicReference<>();
  private final Queue<Workspace> spare = new ConcurrentLinkedQueue<>();

  Plan(FlatGraph graph, State state, Target target, Tiling tiling) {
    this.tiling = tiling;
    this.target = target;
    this.state = state;
    program = Lowering.lower(graph, state::planes, target, tiling);
    full =
        program.phases().stream()
            .map(phase ->
                phase.stream()
                    .map(statement -> Step.of(statement, target, tiling.shares()))
                    .toArray(Step[]::new))
            .toArray(Step[][]::new);
    bySamples = new AtomicReferenceArray<>(tiling.tile() + 1);
    bySamples.set(tiling.tile(), full);
  }

  Tiling tiling() {
    return tiling;
  }

  Program program() {
    return program;
  }

  /** The steps of each phase, for a tile that holds this many samples. */
  Step[][] steps(int samples) {
    Step[][] steps = bySamples.get(samples);
    if (steps == null) {
      steps = full.clone();
      for (int phase = 1; phase < steps.length; phase += 2) {
        steps[phase] = full[phase].clone();
        for (int index = 0; index < steps[phase].length; index++) {
          Statement statement = program.phases().get(phase).get(index);
          if (statement.sumsSamples()) {
            steps[phase][index] = Step.of(statement.forSamples(samples), target, tiling.shares());
          }
        }
      }
      bySamples.set(samples, steps);
    }
    return steps;
  }

  Workspace acquire() {
    Workspace workspace = ready.getAndSet(null);
    workspace = workspace == null ? spare.poll() : workspace;
    return workspace == null ? new Workspace(this, state) : workspace;
  }

  void release(Workspace workspace) {
    if (!ready.compareAndSet(null, workspace)) {
      spare.add(workspace);
    }
  }
}
