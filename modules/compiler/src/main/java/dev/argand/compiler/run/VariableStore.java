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
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The variables and constants of an executable. */
final class VariableStore {
  private final Map<String, Node> variables = new LinkedHashMap<>();
  private final Map<Node, List<Access>> planes = new HashMap<>();
  private final Plane memory;
  private final AtomicLong version = new AtomicLong();

  VariableStore(List<Node> nodes, Precision precision) {
    Arena arena = new Arena(precision, 0);
    for (Node node : nodes) {
      if (node.primitive() instanceof Primitive.Variable(String name)) {
        checkArgument(
            variables.put(name, node) == null, "variable %s has two shapes or domains", name);
      } else if (!(node.primitive() instanceof Primitive.Constant)) {
        continue;
      }
      List<Buffer> buffers =
          Stream.generate(() -> new Buffer(Buffer.Region.STATE, node.shape().size()))
              .limit(node.domain().parts())
              .toList();
      buffers.forEach(arena::place);
      planes.put(
          node, buffers.stream().map(buffer -> Layouts.dense(buffer, node.shape())).toList());
    }
    memory = Plane.zeros(precision, arena.size());
    for (Node node : nodes) {
      if (node.primitive() instanceof Primitive.Constant(Tensor value)) {
        write(node, value);
      }
    }
  }

  Plane memory() {
    return memory;
  }

  List<Access> planes(Node node) {
    return Objects.requireNonNull(planes.get(node));
  }

  /** Changes whenever a variable does. */
  long version() {
    return version.get();
  }

  void changed() {
    version.incrementAndGet();
  }

  Set<String> names() {
    return Collections.unmodifiableSet(variables.keySet());
  }

  void set(String name, Tensor value) {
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

  void set(String name, double value) {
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
    Node node = variables.get(name);
    if (node == null) {
      throw new IllegalArgumentException("the graph has no variable " + name);
    }
    return node;
  }
}
