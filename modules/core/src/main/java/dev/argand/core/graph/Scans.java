package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Primitive.Scan;
import dev.argand.core.graph.Primitive.ScanResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Makes scans from Java functions, and writes them out step by step. */
final class Scans {
  private Scans() {}

  static Scan.Values of(
      int steps,
      Scan.Direction direction,
      List<Node> initial,
      List<Node> sequences,
      BiFunction<List<Node>, List<Node>, Scan.Values> body) {
    List<Node> carries =
        initial.stream().map(start -> Scan.argument(start.shape(), start.domain(), true)).toList();
    List<Node> slices = new ArrayList<>();
    for (Node sequence : sequences) {
      Shape shape = sequence.shape();
      checkArgument(
          shape.rank() > 0 && shape.get(0) == steps,
          "a sequence of shape %s does not have %s steps along its first axis",
          shape,
          steps);
      slices.add(Scan.argument(shape.from(1), sequence.domain(), true));
    }
    Scan.Values step = body.apply(carries, List.copyOf(slices));
    checkArgument(
        step.carries().size() == carries.size(),
        "the body takes %s carries and gives %s",
        carries.size(),
        step.carries().size());
    List<Node> roots = new ArrayList<>();
    for (Node next : step.carries()) {
      roots.add(carries.get(roots.size()).domain() == Domain.COMPLEX ? next.toComplex() : next);
    }
    roots.addAll(step.outputs());

    Set<Node> varying = new HashSet<>(carries);
    varying.addAll(slices);
    Map<Node, Node> invariants = closeOver(roots, varying);
    List<Node> closed = Node.substitute(roots, invariants);
    Scan scan =
        new Scan(
            steps,
            direction,
            carries,
            slices,
            List.copyOf(invariants.values()),
            closed.subList(0, carries.size()));
    Node loop =
        scan.on(
            ImmutableList.<Node>builder()
                .addAll(initial)
                .addAll(sequences)
                .addAll(invariants.keySet())
                .build());
    List<Node> results = new ArrayList<>();
    carries.forEach(carry -> results.add(ScanResult.Kind.LAST.of(loop, carry)));
    closed
        .subList(carries.size(), closed.size())
        .forEach(output -> results.add(ScanResult.Kind.STACKED.of(loop, output)));
    // A loop runs within a tile of samples, so it needs samples and cannot wait for the other
    // tiles.
    boolean mixesSamples = varying.stream().anyMatch(node -> !node.isBatched());
    List<Node> values =
        mixesSamples || loop.inputs().stream().noneMatch(Node::isBatched)
            ? unroll(loop, results)
            : results;
    return new Scan.Values(
        values.subList(0, carries.size()), values.subList(carries.size(), values.size()));
  }

  /**
   * An argument for each value that the roots use and that is the same at every step.
   *
   * @param varying the carries and slices; all that depends on them is added
   */
  private static Map<Node, Node> closeOver(List<Node> roots, Set<Node> varying) {
    List<Node> used = new ArrayList<>();
    for (Node node : Node.closure(roots)) {
      if (node.inputs().stream().anyMatch(varying::contains)) {
        varying.add(node);
        used.addAll(node.inputs());
      }
    }
    used.addAll(roots);
    Map<Node, Node> arguments = new LinkedHashMap<>();
    for (Node node : used) {
      if (!varying.contains(node)) {
        arguments.computeIfAbsent(
            node, _ -> Scan.argument(node.shape(), node.domain(), node.isBatched()));
      }
    }
    return arguments;
  }

  /**
   * The same values with no scan behind them. One that is the same for all samples may lose its
   * batch.
   */
  static List<Node> unrollAll(List<Node> roots) {
    List<Node> nodes = Node.closure(roots);
    Map<Node, List<Node>> resultsOf = ScanResult.byScan(nodes);
    Map<Node, Node> done = new HashMap<>();
    for (Node node : nodes) {
      List<Node> inputs =
          node.inputs().stream().map(input -> done.getOrDefault(input, input)).toList();
      if (node.primitive() instanceof Scan) {
        List<Node> results = resultsOf.getOrDefault(node, List.of());
        Streams.forEachPair(
            results.stream(), unroll(node.withInputs(inputs), results).stream(), done::put);
      } else if (!inputs.equals(node.inputs())) {
        done.put(node, node.withInputs(inputs));
      }
    }
    return roots.stream().map(root -> done.getOrDefault(root, root)).toList();
  }

  private static List<Node> unroll(Node loop, List<Node> results) {
    Scan scan = (Scan) loop.primitive();
    List<ScanResult> wanted =
        results.stream().map(result -> (ScanResult) result.primitive()).toList();
    List<Node> body =
        unrollAll(
            Stream.concat(scan.next().stream(), wanted.stream().map(ScanResult::value)).toList());
    int carries = scan.carries().size();
    Map<Node, Node> given = new HashMap<>();
    Streams.forEachPair(scan.arguments().stream(), loop.inputs().stream(), given::put);
    List<List<Node>> bySteps = new ArrayList<>();
    for (int count = 0; count < scan.steps(); count++) {
      int step = scan.direction().step(count, scan.steps());
      for (int index = 0; index < scan.slices().size(); index++) {
        Node slice = scan.slices().get(index);
        given.put(
            slice,
            loop.inputs().get(carries + index).slice(0, step, step + 1).reshape(slice.shape()));
      }
      List<Node> values = Node.substitute(body, given);
      Streams.forEachPair(scan.carries().stream(), values.stream(), given::put);
      bySteps.add(values.subList(carries, values.size()));
    }
    List<List<Node>> inOrder =
        scan.direction() == Scan.Direction.FORWARD ? bySteps : bySteps.reversed();
    List<Node> unrolled = new ArrayList<>();
    for (ScanResult result : wanted) {
      int index = unrolled.size();
      Stream<Node> each = inOrder.stream().map(values -> values.get(index));
      unrolled.add(
          switch (result.kind()) {
            case LAST -> Objects.requireNonNull(given.get(result.value()));
            case STACKED ->
                Node.concat(0, each.map(value -> value.reshape(value.shape().prepend(1))).toList());
            case TOTAL -> each.reduce(Node::plus).orElseThrow();
          });
    }
    return unrolled;
  }
}
