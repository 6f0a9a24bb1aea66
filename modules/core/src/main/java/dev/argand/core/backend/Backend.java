package dev.argand.core.backend;

import dev.argand.core.Precision;
import dev.argand.core.graph.Graph;
import java.util.Optional;

/** Runs graphs. A service: a backend knows primitives, never layers or activations. */
public interface Backend {
  /** The name that users choose it by. */
  String name();

  /** One line on what it is. */
  String summary();

  /** Its rank: with no choice made, the highest without an {@link #obstacle} is used. */
  int priority();

  /** Why it cannot run well in this JVM, and what would mend that; empty if it can. */
  default Optional<String> obstacle() {
    return Optional.empty();
  }

  /** Prepares a graph to run in the given precision on at most {@code threads} threads. */
  Executable compile(Graph graph, Precision precision, int threads);
}
