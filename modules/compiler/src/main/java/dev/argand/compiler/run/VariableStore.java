package dev.argand.compiler.run;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.lower.Layouts;
import dev.argand.compiler.optimize.Arena;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * The variables and constants of an executable, and of those that share its variables.
 *
 * <p>They lie in one array. A graph that brings more has the array replaced by a longer copy, in
 * which all keep their addresses; a run that is under way reads the same values from the old one.
 */
final class VariableStore {
  /** Constants are never freed, so sharing ends once they outgrow both this and the variables. */
  private static final int FEW_CONSTANTS = 1 << 16;

  private final Map<String, Node> variables = new ConcurrentHashMap<>();
  private final Map<Primitive, List<Access>> planes = new ConcurrentHashMap<>();
  private final AtomicLong version = new AtomicLong();
  private final Arena arena;
  private volatile Plane memory;
  private long variableNumbers;
  private long constantNumbers;

  VariableStore(Precision precision) {
    arena = new Arena(precision, 0);
    memory = Plane.zeros(precision, 0);
  }

  /** Whether a further graph's constants are few enough. */
  synchronized boolean hasRoomFor(List<Node> nodes) {
    long more =
        missing(nodes).stream()
            .filter(node -> node.primitive() instanceof Primitive.Constant)
            .mapToLong(VariableStore::numbers)
            .sum();
    return more == 0 || constantNumbers + more <= Math.max(FEW_CONSTANTS, variableNumbers);
  }

  /** Makes room for those of a graph's variables and constants that have none. */
  synchronized void add(List<Node> nodes) {
    for (Node node : nodes) {
      if (node.primitive() instanceof Primitive.Variable(String name)) {
        Node known = variables.computeIfAbsent(name, _ -> node);
        checkArgument(
            known.shape().equals(node.shape()) && known.domain() == node.domain(),
            "variable %s has two shapes or domains",
            name);
      }
    }
    List<Node> missing = missing(nodes);
    for (Node node : missing) {
      List<Buffer> buffers =
          Stream.generate(() -> new Buffer(Buffer.Region.STATE, node.shape().size()))
              .limit(node.domain().parts())
              .toList();
      buffers.forEach(arena::place);
      planes.put(
          node.primitive(),
          buffers.stream().map(buffer -> Layouts.dense(buffer, node.shape())).toList());
    }
    if (arena.size() > memory.length()) {
      Plane longer = Plane.zeros(memory.precision(), arena.size());
      System.arraycopy(memory.array(), 0, longer.array(), 0, memory.length());
      memory = longer;
    }
    for (Node node : missing) {
      if (node.primitive() instanceof Primitive.Constant(Tensor value)) {
        write(node, value);
        constantNumbers += numbers(node);
      } else {
        variableNumbers += numbers(node);
      }
    }
  }

  private List<Node> missing(List<Node> nodes) {
    Set<Primitive> seen = new HashSet<>(planes.keySet());
    return nodes.stream()
        .filter(node ->
            node.primitive() instanceof Primitive.Variable
                || node.primitive() instanceof Primitive.Constant)
        .filter(node -> seen.add(node.primitive()))
        .toList();
  }

  private static long numbers(Node node) {
    return (long) node.shape().size() * node.domain().parts();
  }

  Plane memory() {
    return memory;
  }

  List<Access> planes(Node node) {
    return Objects.requireNonNull(planes.get(node.primitive()));
  }

  /** Changes whenever a variable does. */
  long version() {
    return version.get();
  }

  void changed() {
    version.incrementAndGet();
  }

  synchronized void set(String name, Tensor value) {
    Node node = variable(name);
    checkArgument(
        value.shape().equals(node.shape()) && node.domain().join(value.domain()) == node.domain(),
        "variable %s is %s, not %s",
        name,
        node,
        value);
    write(node, value);
    changed();
  }

  synchronized void set(String name, double value) {
    Node node = variable(name);
    checkArgument(
        node.domain() == Domain.REAL && node.shape().size() == 1,
        "variable %s is not a real scalar",
        name);
    memory.set(planes(node).getFirst().address(), value);
    changed();
  }

  Tensor get(String name) {
    Node node = variable(name);
    Tensor.Builder value = Tensor.builder(node.shape(), node.domain(), memory.precision());
    for (int part = 0; part < node.domain().parts(); part++) {
      value.write(part, 0, node.shape().size(), memory, planes(node).get(part).address(), 1);
    }
    return value.build();
  }

  private void write(Node node, Tensor value) {
    for (int part = 0; part < node.domain().parts(); part++) {
      value.read(part, 0, value.size(), memory, planes(node).get(part).address(), 1);
    }
  }

  private Node variable(String name) {
    return Objects.requireNonNull(variables.get(name));
  }
}
