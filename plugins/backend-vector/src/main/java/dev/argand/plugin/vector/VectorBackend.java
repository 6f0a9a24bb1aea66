package dev.argand.plugin.vector;

import dev.argand.compiler.Executables;
import dev.argand.core.Precision;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.plugin.vector.codegen.Species;
import dev.argand.plugin.vector.machine.Machine;
import java.util.Optional;

/** Runs graphs on generated SIMD kernels. Names no vector type, so it loads without that module. */
public final class VectorBackend implements Backend {
  @Override
  public String name() {
    return "vector";
  }

  @Override
  public String summary() {
    return "fused SIMD kernels on the Vector API";
  }

  @Override
  public int priority() {
    return 100;
  }

  @Override
  public Optional<String> obstacle() {
    return Machine.THIS.obstacle();
  }

  @Override
  public Executable compile(Graph graph, Precision precision, int threads) {
    return Executables.compile(
        graph,
        new VectorTarget(new Species(precision, Machine.THIS.vectorBytes() / precision.bytes())),
        threads);
  }
}
