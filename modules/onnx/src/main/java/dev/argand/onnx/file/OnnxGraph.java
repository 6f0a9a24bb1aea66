package dev.argand.onnx.file;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A graph as the format has it: the main one, the body of a scan, or a branch.
 *
 * @param operations each after those that it reads from
 */
public record OnnxGraph(List<Port> inputs, List<Operation> operations, List<Port> outputs) {
  /**
   * An input or output.
   *
   * @param sizes for each axis a number or the name of a free size; none if the shape is not stated
   */
  public record Port(String name, ElementType type, List<?> sizes) {}

  /**
   * One use of an operator.
   *
   * @param attributes each a whole number, a list of them, a text or a graph
   */
  public record Operation(
      String name,
      String operator,
      List<String> inputs,
      List<String> outputs,
      Map<String, ?> attributes) {}

  /**
   * A stored array.
   *
   * @param entries in row-major order, little-endian
   */
  public record Initializer(ElementType type, List<Integer> shape, ByteString entries) {}

  /** Without the operations that no output needs. Adds all names that are read to the set. */
  OnnxGraph pruned(Set<String> needed) {
    outputs.forEach(output -> needed.add(output.name));
    List<Operation> kept = new ArrayList<>();
    for (Operation operation : operations.reversed()) {
      if (operation.outputs.stream().anyMatch(needed::contains)) {
        kept.add(operation);
        needed.addAll(operation.inputs);
        for (Object attribute : operation.attributes.values()) {
          if (attribute instanceof OnnxGraph inner) {
            var _ = inner.pruned(needed);
          }
        }
      }
    }
    return new OnnxGraph(inputs, kept.reversed(), outputs);
  }
}
