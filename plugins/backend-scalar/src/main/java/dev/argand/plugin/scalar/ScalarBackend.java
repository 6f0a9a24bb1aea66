package dev.argand.plugin.scalar;

import dev.argand.compiler.Executables;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Task;
import dev.argand.core.Precision;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;

/** Interprets each operation as a loop of its own, with the JDK's functions. Runs on any JVM. */
public final class ScalarBackend implements Backend {
  private record Interpreter(Precision precision) implements CpuTarget {
    @Override
    public Task bind(Loop loop) {
      return new InterpretedLoop(loop);
    }
  }

  @Override
  public String name() {
    return "scalar";
  }

  @Override
  public String summary() {
    return "a plain reference that runs on any JVM";
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Executable compile(Graph graph, Precision precision, int threads) {
    return Executables.compile(graph, new Interpreter(precision), threads);
  }
}
