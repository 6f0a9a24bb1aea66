package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Statement;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Collects statements into phases. Even phases run once for the batch and odd ones once for each
 * tile; a sum over the batch is ready only in the phase after all tiles have added to it.
 */
final class Schedule {
  private record PackKey(
      int phase,
      Shape space,
      List<Access> left,
      List<Product.Term> terms,
      List<List<Integer>> otherStrides) {}

  private final Map<PackKey, Product.Gemm> packs = new HashMap<>();

  /** A phase is a list of regions, and nothing is moved from one region into another. */
  private final List<List<List<Statement>>> phases = new ArrayList<>();

  private final Map<Node, Integer> phaseOf = new HashMap<>();
  private final Labels labels;
  private String label = "";

  Schedule(List<Node> nodes, Labels labels) {
    this.labels = labels;
    int last = 2;
    for (Node node : nodes) {
      int phase = 0;
      for (Node input : node.inputs()) {
        phase = Math.max(phase, phase(input));
      }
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

  /** Says which node the statements that come next belong to. */
  void turnTo(Node node) {
    turnTo(node.label());
  }

  void turnTo(String next) {
    label = next;
  }

  Labels labels() {
    return labels;
  }

  void add(int phase, Statement statement) {
    labels.put(statement, label.isEmpty() ? List.of() : List.of(label));
    phases.get(phase).getLast().add(statement);
  }

  /** Adds a statement at the start of the phase's last region. */
  void addFirst(int phase, Statement statement) {
    add(phase, statement);
    Collections.rotate(phases.get(phase).getLast(), 1);
  }

  /** Adds a statement of a scan's body, which has its labels already. */
  void adopt(int phase, Statement statement) {
    phases.get(phase).getLast().add(statement);
  }

  /** Where the values of a phase live. */
  static Buffer.Region region(int phase) {
    return phase % 2 == 1 ? Buffer.Region.TILE : Buffer.Region.SHARED;
  }

  /** Adds a pack, unless a factor that all tiles share is laid out in this way already. */
  Product.Gemm pack(int phase, Pack pack) {
    Product product = pack.product();
    PackKey key =
        new PackKey(
            phase,
            product.space(),
            product.left(),
            product.terms(),
            Stream.concat(product.right().stream(), product.result().stream())
                .map(access -> IntStream.of(access.strides()).boxed().toList())
                .toList());
    Product.Gemm known = phase % 2 == 0 ? packs.putIfAbsent(key, pack.form()) : null;
    if (known == null) {
      add(phase, pack);
    }
    return known == null ? pack.form() : known;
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
