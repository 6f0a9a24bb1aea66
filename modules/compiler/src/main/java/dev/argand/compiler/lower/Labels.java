package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Statement;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which nodes' labels, and so which layers, each statement works for. Passes make new statements
 * but keep the places that they write, so the labels go by those.
 */
public final class Labels {
  private final Map<Access, List<String>> byPlace = new HashMap<>();

  Labels() {}

  /** The labels of a statement, as it was before strip mining. */
  public List<String> of(Statement statement) {
    Set<String> labels = new LinkedHashSet<>();
    for (Access place : statement.writes()) {
      labels.addAll(byPlace.getOrDefault(place, List.of()));
    }
    return List.copyOf(labels);
  }

  void put(Statement statement, List<String> labels) {
    for (Access place : statement.writes()) {
      byPlace.put(place, labels);
    }
  }

  /** Gives each store of a fused loop the labels of all, since most stores are about to go. */
  void merge(List<List<Statement>> phases) {
    for (List<Statement> phase : phases) {
      for (Statement statement : phase) {
        put(statement, of(statement));
      }
    }
  }
}
