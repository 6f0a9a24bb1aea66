package dev.argand.theory.scope;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import dev.argand.nn.tracing.Grading;
import dev.argand.nn.tracing.Turn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows {@link Footprint}s through a graph. Convolutions, formulas and joins are followed
 * exactly. Any other layer counts as an arbitrary function of all within its reach.
 */
final class Footprints {
  private static final Set<Trait> AFFINE_AT_EACH_POSITION =
      Set.of(Trait.RUNNING_STATISTICS, Trait.SPLITS_PARTS, Trait.JOINS_PARTS);

  private final Map<Node, Footprint> known = new HashMap<>();
  private final Map<Node, Double> turns;
  private final int rank;

  Footprints(Trace trace, Node last) {
    rank = trace.input().shape().rank() - 1;
    List<Node> nodes = Node.closure(List.of(last));
    turns =
        trace.input().domain() == Domain.COMPLEX
            ? Grading.all(Turn.ROTATION, nodes, Set.of())
            : Map.of();
    trace.inputs().values().stream()
        .filter(input -> haveOneSpace(input, trace.input()))
        .forEach(input -> known.put(input, Footprint.ofInput(rank)));
    ListMultimap<Node, TracedLayer> makers = Multimaps.index(trace.steps(), TracedLayer::output);
    for (Node node : nodes) {
      if (node.isBatched() && !known.containsKey(node) && node.shape().rank() == rank + 1) {
        derive(node, makers.get(node))
            .ifPresent(found -> known.put(node, turn(node) == 0 ? found.withoutPhase() : found));
      }
    }
  }

  Optional<Footprint> of(Node value) {
    return Optional.ofNullable(known.get(value));
  }

  static boolean haveOneSpace(Node a, Node b) {
    return a.shape().rank() > 0
        && b.shape().rank() > 0
        && a.shape().from(1).equals(b.shape().from(1));
  }

  private double turn(Node node) {
    return turns.getOrDefault(node, Turn.LOST);
  }

  private Optional<Footprint> derive(Node node, List<TracedLayer> makers) {
    try {
      return makers.stream()
          .filter(layer -> AFFINE_AT_EACH_POSITION.stream().anyMatch(layer::is))
          .findFirst()
          .flatMap(layer -> of(layer.input()))
          .or(() -> byPrimitive(node))
          .or(() -> makers.stream().flatMap(layer -> byReach(layer).stream()).findFirst());
    } catch (ArithmeticException _) {
      return Optional.empty();
    }
  }

  private Optional<Footprint> byPrimitive(Node node) {
    List<Node> operands = node.inputs().stream().filter(Node::isBatched).toList();
    if (operands.isEmpty() || !known.keySet().containsAll(operands)) {
      return Optional.empty();
    }
    boolean keepsSpace = operands.stream().allMatch(operand -> haveOneSpace(operand, node));
    return switch (node.primitive()) {
      case Primitive.Convolve(Convolution geometry) when !node.inputs().get(1).isBatched() ->
          of(operands.getFirst()).map(input -> convolved(input, node, geometry));
      case Primitive.Concat(int axis) when axis == 0 ->
          operands.stream().flatMap(operand -> of(operand).stream()).reduce(Footprint::plus);
      case Primitive.Elementwise map when keepsSpace -> mapped(map, node.inputs());
      default -> Optional.empty();
    };
  }

  private Footprint convolved(Footprint input, Node node, Convolution geometry) {
    List<Footprint.Axis> axes = new ArrayList<>();
    for (int axis = 0; axis < rank; axis++) {
      Footprint.Axis before = input.axes().get(axis);
      Convolution.Axis along = geometry.axes().get(axis);
      Offsets taps = Offsets.ofTaps(node, axis, before.stride());
      axes.add(before.filtered(taps, along.stride(), along.circular()));
    }
    return new Footprint(axes, input.order());
  }

  private Optional<Footprint> byReach(TracedLayer layer) {
    Footprint input = known.get(layer.input());
    if (input == null || !layer.reach().stream().allMatch(r -> r.isBounded() && r.outputs() == 1)) {
      return Optional.empty();
    }
    List<Footprint.Axis> axes = new ArrayList<>();
    for (int axis = 0; axis < rank; axis++) {
      Footprint.Axis before = input.axes().get(axis);
      Reach reach = layer.reach().get(axis);
      long step = before.stride();
      Offsets taps =
          Offsets.spaced(-reach.before() * step, 1L + reach.before() + reach.after(), step);
      axes.add(before.filtered(taps, reach.period(), reach.wraps()));
    }
    return Optional.of(new Footprint(axes, input.order()).nonlinear());
  }

  private Optional<Footprint> mapped(Primitive.Elementwise map, List<Node> inputs) {
    // A term that is absent does not depend on the input.
    Map<Formula, Footprint> terms = new HashMap<>();
    Map<Formula, Node> variables = new HashMap<>();
    for (int index = 0; index < inputs.size(); index++) {
      Formula variable = new Formula.Variable(map.names().get(index));
      variables.put(variable, inputs.get(index));
      of(inputs.get(index)).ifPresent(found -> terms.put(variable, found));
    }
    for (Formula term : map.formula().terms()) {
      if (term instanceof Formula.Call call) {
        Node operand = variables.get(call.argument(0));
        boolean dropsPhase =
            call.op() == Op.ABS && operand != null && Double.isFinite(turn(operand));
        called(call, terms)
            .ifPresent(found -> terms.put(term, dropsPhase ? found.withoutPhase() : found));
      }
    }
    return Optional.ofNullable(terms.get(map.formula()));
  }

  private static Optional<Footprint> called(Formula.Call call, Map<Formula, Footprint> terms) {
    Stream<Footprint> varying = call.arguments().stream().map(terms::get).filter(Objects::nonNull);
    return switch (call.op()) {
      case ADD, SUBTRACT, NEGATE, RE, IM, CONJ -> varying.reduce(Footprint::plus);
      case MULTIPLY -> varying.reduce(Footprint::times);
      case DIVIDE ->
          varying
              .reduce(Footprint::plus)
              .map(both -> terms.containsKey(call.argument(1)) ? both.nonlinear() : both);
      default -> varying.reduce(Footprint::plus).map(Footprint::nonlinear);
    };
  }
}
