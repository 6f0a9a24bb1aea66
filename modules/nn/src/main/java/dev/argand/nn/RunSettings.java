package dev.argand.nn;

import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.plugin.Registry;
import java.util.Optional;

/**
 * How to run a network.
 *
 * @param backend a backend's name; empty for the fastest that works here
 * @param precision single or double
 * @param threads the most threads that one job uses
 */
public record RunSettings(Optional<String> backend, Precision precision, int threads) {
  /** Checks the thread count. */
  public RunSettings {
    if (threads < 1) {
      throw new ArgandException("the number of threads must be at least 1, not " + threads);
    }
  }

  /** The fastest backend, single precision, every core. */
  public static RunSettings defaults() {
    return new RunSettings(
        Optional.empty(), Precision.SINGLE, Runtime.getRuntime().availableProcessors());
  }

  /** These settings with a named backend. */
  public RunSettings withBackend(String name) {
    return new RunSettings(Optional.of(name), precision, threads);
  }

  /** These settings with another precision. */
  public RunSettings withPrecision(Precision other) {
    return new RunSettings(backend, other, threads);
  }

  /** These settings with another thread count. */
  public RunSettings withThreads(int count) {
    return new RunSettings(backend, precision, count);
  }

  /** The backend that these settings choose. */
  public Backend backend(Registry registry) {
    return backend.map(registry::backend).orElseGet(registry::backend);
  }

  /** Prepares a graph to run with these settings. */
  public Executable compile(Registry registry, Graph graph) {
    return backend(registry).compile(graph, precision, threads);
  }
}
