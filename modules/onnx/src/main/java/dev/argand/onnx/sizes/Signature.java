package dev.argand.onnx.sizes;

import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a file computes, at one choice of the lengths.
 *
 * @param inputs by name, in order
 * @param outputs by name, in order
 * @param start for a stream whose first blocks go another way: a scalar that is positive once they
 *     are over, and then the outputs until it is; else empty
 */
public record Signature(Map<String, Node> inputs, Map<String, Node> outputs, List<Node> start) {
  /** The inputs, the outputs and the start. */
  public List<Node> roots() {
    return Stream.of(inputs.values(), outputs.values(), start)
        .flatMap(nodes -> nodes.stream())
        .toList();
  }
}
