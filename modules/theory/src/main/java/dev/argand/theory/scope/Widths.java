package dev.argand.theory.scope;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multiset;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which values can have as many channels as one likes. The inputs and outputs cannot, nor can a
 * layer whose width the model does not state, nor anything that must match one of those: a residual
 * block on the input itself is a bottleneck for good.
 */
final class Widths {
  private static final List<String> WIDTH_OPTIONS = List.of("channels", "units");

  private final Set<Node> fixed = new HashSet<>();
  // If the key's width is fixed, so are those of its values.
  private final Multimap<Node, Node> binds = ArrayListMultimap.create();
  private final Multiset<String> uses = HashMultiset.create();

  Widths(Trace trace) {
    trace.steps().forEach(step -> step.weights().forEach(weight -> uses.add(weight.key())));
    fixed.addAll(trace.inputs().values());
    fixed.addAll(trace.outputs().values());
    List<Node> nodes = Node.closure(List.of(trace.output()));
    nodes.forEach(this::bindOperands);
    trace.steps().forEach(this::bindEnds);
    trace.layers().forEach(layer -> fixUnstated(layer, Set.of(layer.spec())));
    List<Node> joins = nodes.stream().filter(Widths::isConcat).toList();
    do {
      spread();
    } while (fixed.addAll(joins.stream().filter(this::hasFixedParts).toList()));
  }

  boolean grows(Node value) {
    return !fixed.contains(value);
  }

  /** Whether some weight of the layer also serves elsewhere. */
  boolean isShared(TracedLayer layer) {
    return layer.weights().stream().anyMatch(weight -> uses.count(weight.key()) > 1);
  }

  static boolean setsItsWidth(TracedLayer layer) {
    return layer.is(Trait.CONVOLUTION) || layer.is(Trait.DENSE) || layer.is(Trait.GATED_RECURRENCE);
  }

  /** The primitive in a layer that convolves its input with a weight. */
  static Optional<Node> convolution(TracedLayer layer) {
    return Node.closure(List.of(layer.output()), layer.input()::equals).stream()
        .filter(node -> node.primitive() instanceof Primitive.Convolve)
        .filter(node -> node.inputs().getFirst().equals(layer.input()))
        .filter(node -> node.inputs().get(1).primitive() instanceof Primitive.Variable)
        .findFirst();
  }

  private static boolean isConcat(Node node) {
    return node.primitive() instanceof Primitive.Concat(int axis) && axis == 0;
  }

  private static int channels(Node node) {
    return node.shape().rank() == 0 ? 1 : node.shape().get(0);
  }

  private boolean hasFixedParts(Node join) {
    return join.inputs().stream().noneMatch(part -> part.isBatched() && grows(part));
  }

  private void bindOperands(Node node) {
    boolean isMap = node.primitive() instanceof Primitive.Elementwise;
    if (!isMap && !isConcat(node)) {
      return;
    }
    for (Node operand : node.inputs().stream().filter(Node::isBatched).toList()) {
      binds.put(node, operand);
      if (isMap && channels(operand) == channels(node)) {
        binds.put(operand, node);
      }
    }
    // Two sums of widths that must stay equal may leave no room to grow.
    if (isMap && node.inputs().stream().distinct().filter(Widths::isConcat).count() > 1) {
      fixed.add(node);
    }
  }

  private void bindEnds(TracedLayer step) {
    Node input = step.input();
    Node output = step.output();
    if (isShared(step)) {
      fixed.add(input);
      fixed.add(output);
    }
    if (setsItsWidth(step)) {
      if (step.is(Trait.CONVOLUTION)
          && convolution(step).filter(node -> Offsets.geometry(node).groups() == 1).isEmpty()) {
        tie(input, output);
      }
    } else if (step.is(Trait.SPLITS_PARTS) || step.is(Trait.JOINS_PARTS)) {
      tie(input, output);
    } else if (isOpaque(step) && channels(input) == channels(output)) {
      tie(input, output);
    } else if (isOpaque(step)) {
      fixed.add(output);
      if (step.parameterCount() == 0 && !step.is(Trait.RESHAPE)) {
        fixed.add(input);
      }
    }
  }

  /** Whether its output is more than that of inner layers, or a formula or join of such values. */
  private static boolean isOpaque(TracedLayer step) {
    Node output = step.output();
    boolean isPlain = output.primitive() instanceof Primitive.Elementwise || isConcat(output);
    if (step.inner().isEmpty()) {
      return !isPlain || (step.reads().isEmpty() && !isConcat(output));
    }
    return !isPlain
        && step.inner().stream().flatMap(List::stream).noneMatch(in -> in.output().equals(output));
  }

  private void tie(Node a, Node b) {
    binds.put(a, b);
    binds.put(b, a);
  }

  /** Fixes the layers that a plugin adds, unless one of its options gives their width. */
  private void fixUnstated(TracedLayer parent, Set<LayerSpec> writtenAbove) {
    Set<LayerSpec> written = new HashSet<>(writtenAbove);
    parent.plugin().options().stream()
        .filter(_ -> writtenAbove.contains(parent.spec()))
        .flatMap(option -> parent.options().find(option).stream())
        .flatMap(Widths::specs)
        .forEach(written::add);
    for (List<TracedLayer> list : parent.inner()) {
      for (TracedLayer layer : list) {
        boolean isStated =
            written.contains(layer.spec()) || hasWidthOf(parent, layer, list.getFirst());
        if (setsItsWidth(layer) && !isStated) {
          fixed.add(layer.output());
        }
        fixUnstated(layer, written);
      }
    }
  }

  private static boolean hasWidthOf(TracedLayer parent, TracedLayer layer, TracedLayer first) {
    int width = channels(layer.output());
    return (width > 1 || layer.key().equals(first.key()))
        && WIDTH_OPTIONS.stream()
            .flatMap(name -> parent.options().find(name).stream())
            .anyMatch(Integer.valueOf(width)::equals);
  }

  private static Stream<LayerSpec> specs(Object value) {
    return switch (value) {
      case LayerSpec spec -> Stream.of(spec);
      case List<?> items -> items.stream().flatMap(Widths::specs);
      default -> Stream.empty();
    };
  }

  private void spread() {
    Deque<Node> open = new ArrayDeque<>(fixed);
    while (!open.isEmpty()) {
      for (Node bound : binds.get(open.pop())) {
        if (fixed.add(bound)) {
          open.push(bound);
        }
      }
    }
  }
}
