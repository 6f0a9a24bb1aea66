package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Statement;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Collects statements into phases. Even phases run once for the batch and odd ones once for each
 * tile; a sum over the batch is ready only in the phase after all tiles have added to it.
 */
final class Listing {
  /** A phase is a list of stretches, and nothing is moved from one stretch into another. */
  private final List<List<List<Statement>>> phases = new ArrayList<>();

  private final Map<Node, Integer> phaseOf = new HashMap<>();

  Listing(List<Node> nodes) {
    int last = 2;
    for (Node node : nodes) {
      int phase = node.inputs().stream().mapToInt(this::phase).max().orElse(0);
      if (node.isBatched()) {
        phase |= 1;
      } else if (node.primitive() instanceof Primitive.BatchSum || phase % 2 == 1) {
        phase++;
      }
      phaseOf.put(node, phase);
      last = Math.max(last, phase + phase % 2);
    }
    while (phases.size() <= last) {
      phases.add(new ArrayList<>(List.of(new ArrayList<>())));
    }
  }

  int phase(Node node) {
    return phaseOf.getOrDefault(node, 0);
  }

  int lastPhase() {
    return phases.size() - 1;
  }

  void add(int phase, Statement statement) {
    phases.get(phase).getLast().add(statement);
  }

  /** Keeps what comes next from running any earlier. */
  void fence(int phase) {
    phases.get(phase).add(new ArrayList<>());
  }

  List<List<Statement>> finish(UnaryOperator<List<Statement>> optimize) {
    return phases.stream()
        .map(phase -> phase.stream().map(optimize).flatMap(List::stream).toList())
        .toList();
  }
}
