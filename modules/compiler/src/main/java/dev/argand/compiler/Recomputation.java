package dev.argand.compiler;

import com.google.common.collect.Lists;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Trades time for memory. The forward pass is cut into about √n segments; the backward pass
 * computes each again from what enters it, so only one segment is stored at a time.
 */
final class Recomputation {
  private final Map<Node, List<Node>> segments = new HashMap<>();
  private final Map<Node, Node> replayed = new HashMap<>();

  Recomputation(List<Node> forward, long storedNumbers) {
    List<Node> computed =
        forward.stream()
            .filter(node -> node.isBatched() && !node.inputs().isEmpty())
            // A scan bounds its own memory.
            .filter(node ->
                !(node.primitive() instanceof Primitive.Scan
                    || node.primitive() instanceof Primitive.ScanResult))
            .toList();
    long stored =
        computed.stream()
            .filter(node ->
                !(node.primitive() instanceof Primitive.View
                    || node.primitive() instanceof Primitive.Reshape))
            .mapToLong(node -> (long) node.shape().size() * node.domain().parts())
            .sum();
    if (stored > storedNumbers) {
      List<List<Node>> all =
          Lists.partition(computed, (int) Math.ceil(2 * Math.sqrt(computed.size())));
      // The last segment is still fresh when the backward pass starts.
      for (List<Node> segment : all.subList(0, all.size() - 1)) {
        segment.forEach(node -> segments.put(node, segment));
      }
    }
  }

  /** The node, or a copy of it that is computed once {@code gradient} exists. */
  Node replay(Node node, Node gradient) {
    List<Node> segment = segments.get(node);
    if (segment == null) {
      return node;
    }
    if (!replayed.containsKey(node)) {
      Map<Node, Node> inside = new HashMap<>();
      for (Node each : segment) {
        List<Node> inputs = new ArrayList<>();
        for (Node input : each.inputs()) {
          inputs.add(
              input.isBatched()
                  ? inside.computeIfAbsent(input, kept -> kept.detach(gradient))
                  : input);
        }
        Node copy = each.withInputs(inputs);
        inside.put(each, copy);
        replayed.put(each, copy);
      }
    }
    return replayed.getOrDefault(node, node);
  }
}
