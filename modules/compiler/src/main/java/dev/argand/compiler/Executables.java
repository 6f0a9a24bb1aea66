package dev.argand.compiler;

import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.run.TiledExecutable;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;

/** The compiler and runtime, for backends that only want to supply kernels. */
public final class Executables {
  private Executables() {}

  /** Runs a graph on the target's kernels, in tiles of the batch, on at most that many threads. */
  public static Executable compile(Graph graph, CpuTarget target, int threads) {
    return new TiledExecutable(graph, target, threads);
  }
}
