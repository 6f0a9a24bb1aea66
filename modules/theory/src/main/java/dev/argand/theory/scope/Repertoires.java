package dev.argand.theory.scope;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.scope.Repertoire.Channels;
import dev.argand.theory.scope.Repertoire.Rest;
import dev.argand.theory.scope.Skill.Kind;
import dev.argand.theory.scope.Skill.Level;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;

/**
 * Follows {@link Repertoire}s through a graph: layers by their traits, and the formulas and joins
 * between them by their primitives. Whatever is not understood holds nothing, so each skill that
 * arrives is proved.
 */
public final class Repertoires {
  private static final int LONGEST_FORMULA = 200;

  /**
   * A value.
   *
   * @param origin the last value that was more than a function of each entry of an earlier one
   * @param function what has been applied to each entry of that one
   */
  private record Value(Repertoire held, Domain domain, Optional<Value> origin, Formula function) {
    Value(Repertoire held, Domain domain) {
      this(held, domain, Optional.empty(), Formula.z());
    }

    Repertoire as(Domain other) {
      return other == domain ? held : held.promoted();
    }
  }

  private record Use(Formula formula, Domain domain, Domain result) {}

  private final Trace trace;
  private final Widths widths;
  private final ToIntBiFunction<Formula, Domain> hiddenLayers;
  private final Map<Node, Value> values = new HashMap<>();
  private final Map<Use, Profile> profiles = new HashMap<>();
  private int sources;

  /**
   * Studies a value and all that it depends on.
   *
   * @param hiddenLayers how many hidden layers make an activation universal: 1, 2, or 0 if none is
   *     proved to
   */
  public Repertoires(Trace trace, Node last, ToIntBiFunction<Formula, Domain> hiddenLayers) {
    this.trace = trace;
    this.widths = new Widths(trace);
    this.hiddenLayers = hiddenLayers;
    Map<Node, TracedLayer> makers = new HashMap<>();
    trace.steps().stream()
        .filter(step -> step.inner().isEmpty() && !step.output().equals(step.input()))
        .forEach(step -> makers.putIfAbsent(step.output(), step));
    for (Node node : Node.closure(List.of(last))) {
      if (node.isBatched()) {
        values.put(node, derive(node, Optional.ofNullable(makers.get(node))));
      }
    }
  }

  /** The classes of functions that each channel of an output can be. */
  public List<Skill> ofOutput(Node output) {
    return value(output).held.where(skill -> !Repertoire.isSpanned(skill)).toList();
  }

  /** The classes of functions that linear combinations of a value's channels can be. */
  public List<Skill> ofFeatures(Node features) {
    return value(features).held.skills();
  }

  /** The first linear layer that cannot grow although another reads from it. */
  public Optional<TracedLayer> bottleneck() {
    List<TracedLayer> linear = linearLayers().toList();
    Set<Node> hidden = Set.copyOf(Node.closure(linear.stream().map(TracedLayer::input).toList()));
    return linear.stream()
        .filter(step -> !widths.grows(step.output()) && hidden.contains(step.output()))
        .findFirst();
  }

  private Stream<TracedLayer> linearLayers() {
    return trace.steps().stream()
        .filter(step -> Widths.setsItsWidth(step) && values.containsKey(step.output()));
  }

  /** The hidden layer with the fewest real numbers at a position, among those that were studied. */
  public Optional<TracedLayer> narrowest() {
    return linearLayers()
        .filter(step -> widths.grows(step.output()))
        .min(
            Comparator.comparingLong(
                step -> (long) step.output().shape().get(0) * step.output().domain().parts()));
  }

  private Value value(Node node) {
    return values.getOrDefault(node, new Value(Repertoire.NONE, node.domain()));
  }

  private Channels channels(Node node) {
    if (widths.grows(node)) {
      return Channels.WIDE;
    }
    return node.shape().get(0) == 1 ? Channels.SINGLE : Channels.FIXED;
  }

  private Value derive(Node node, Optional<TracedLayer> maker) {
    try {
      Value found = maker.flatMap(this::byTraits).orElseGet(() -> byPrimitive(node));
      return found.domain == node.domain()
          ? found
          : new Value(found.as(node.domain()), node.domain());
    } catch (ArithmeticException | ArgandException _) {
      // A window is too long to follow, or the theorems do not take a formula as an activation.
      return new Value(Repertoire.NONE, node.domain());
    }
  }

  private Optional<Value> byTraits(TracedLayer layer) {
    Value input = value(layer.input());
    Domain result = layer.output().domain();
    if (layer.activation().isPresent()) {
      return Optional.of(mapped(input, layer.activation().get().initialFormula(), result));
    }
    if (widths.isShared(layer)) {
      return Optional.of(new Value(Repertoire.NONE, result));
    }
    if (layer.is(Trait.RUNNING_STATISTICS) && learns(layer, "weight") && learns(layer, "bias")) {
      return Optional.of(new Value(input.held.biased(), result, input.origin, input.function));
    }
    return byTraits(layer, input.held).map(held -> new Value(held, result));
  }

  private Optional<Repertoire> byTraits(TracedLayer layer, Repertoire input) {
    boolean hasBias = learns(layer, "bias");
    Channels result = channels(layer.output());
    if (layer.is(Trait.DENSE) && learns(layer, "weight")) {
      return Optional.of(input.combined(Optional.empty(), hasBias, newSource(), result));
    }
    if (layer.is(Trait.CONVOLUTION) && learns(layer, "weight")) {
      return Widths.convolution(layer)
          .map(node ->
              Offsets.geometry(node).groups() == 1
                  ? input.combined(Optional.of(node), hasBias, newSource(), result)
                  : input.moved(node, hasBias, newSource(), result));
    }
    if (layer.is(Trait.CHANNEL_STATISTICS) && learns(layer, "weight")) {
      return Optional.of(
          input.normalized(hasBias, layer.input().domain() == Domain.REAL, newSource()));
    }
    if (layer.is(Trait.SPLITS_PARTS)) {
      return Optional.of(input.keeping(Skill::inParts).in(result.grow() ? Channels.MIXED : result));
    }
    if (layer.is(Trait.JOINS_PARTS)) {
      return Optional.of(paired(input, result));
    }
    if (layer.is(Trait.GATED_RECURRENCE)) {
      return Optional.of(remembered(layer, input));
    }
    if (layer.is(Trait.RESHAPE)
        && layer.input().equals(trace.input())
        && layer.output().shape().rank() == 1) {
      return Optional.of(
          wholeInput(layer.output(), sizes().map(size -> Offsets.spaced(0, size, 1)).toList())
              .twisted());
    }
    return Optional.empty();
  }

  /** Whether the layer learns a weight of this name, and of the type of its input. */
  private static boolean learns(TracedLayer layer, String name) {
    return layer.weights().stream()
        .filter(weight -> weight.learned() && weight.node().domain() == layer.input().domain())
        .anyMatch(weight -> weight.key().equals(layer.key() + "." + name));
  }

  private BigInteger newSource() {
    return BigInteger.ONE.shiftLeft(sources++);
  }

  private Stream<Integer> sizes() {
    return trace.input().shape().from(1).toList().stream();
  }

  private Repertoire wholeInput(Node node, List<Offsets> window) {
    return new Repertoire(
        List.of(Skill.ofInput(window)), Rest.INPUT, false, BigInteger.ZERO, channels(node));
  }

  private Repertoire atItsPosition(Node input) {
    return wholeInput(input, sizes().map(_ -> Offsets.HERE).toList());
  }

  /** Real channels, paired into complex ones. */
  private static Repertoire paired(Repertoire parts, Channels result) {
    if (parts.channels() == Channels.MIXED) {
      return Repertoire.NONE;
    }
    // A combination of complex channels picks out their real parts only if the others can be 0.
    boolean keepsSpan = parts.channels().grow() && parts.rest() == Rest.ZERO;
    return parts
        .keeping(skill ->
            keepsSpan || !Repertoire.isSpanned(skill)
                ? skill.inParts()
                : Optional.of(skill.as(Kind.COORDINATES))
                    .filter(_ -> !result.grow() && skill.holds(Kind.COORDINATES)))
        .twisted()
        .in(result);
  }

  /** Lemma 10: some units delay the input, and the others are a hidden layer on all of its past. */
  private Repertoire remembered(TracedLayer layer, Repertoire input) {
    boolean isStandard =
        layer.options().find("activation").isEmpty()
            && layer.weights().stream().anyMatch(weight -> weight.key().contains(".bias"));
    if (!isStandard || !widths.grows(layer.output()) || trace.reach().size() != 1) {
      return Repertoire.NONE;
    }
    int steps = layer.input().shape().get(1);
    BigInteger source = newSource();
    List<Skill> skills =
        input
            .reliable()
            .where(skill -> skill.holds(Kind.COORDINATES))
            .flatMap(skill -> skill.overItsPosition().stream())
            .filter(_ -> steps == trace.input().shape().get(1))
            .map(skill -> Skill.ofInput(List.of(Offsets.spaced(1L - steps, steps, 1))))
            .map(past -> past.as(Kind.FREE).needing(source))
            .toList();
    return new Repertoire(skills, Rest.ZERO, true, source, Channels.MIXED);
  }

  private Value byPrimitive(Node node) {
    Set<Node> inputs = Set.copyOf(trace.inputs().values());
    if (inputs.equals(Set.of(node))) {
      return new Value(atItsPosition(node), node.domain());
    }
    boolean keepsSpace =
        node.inputs().stream()
            .filter(Node::isBatched)
            .allMatch(in -> Footprints.haveOneSpace(in, node));
    Value nothing = new Value(Repertoire.NONE, node.domain());
    return switch (node.primitive()) {
      case Primitive.Concat(int axis)
          when axis == 0
              && inputs.size() > 1
              && node.inputs().containsAll(inputs)
              && !widths.grows(node) ->
          new Value(atItsPosition(node).keeping(Skill::conjugated).twisted(), node.domain());
      case Primitive.Concat(int axis) when axis == 0 ->
          node.inputs().stream()
              .map(part -> value(part).as(node.domain()))
              .reduce(Repertoire::beside)
              .map(held -> new Value(held, node.domain()))
              .orElse(nothing);
      case Primitive.Elementwise map
          when keepsSpace && node.inputs().stream().allMatch(Node::isBatched) -> {
        Map<String, Value> operands = new HashMap<>();
        for (int index = 0; index < map.names().size(); index++) {
          operands.put(map.names().get(index), value(node.inputs().get(index)));
        }
        boolean isLost =
            operands.values().stream().allMatch(each -> each.held.equals(Repertoire.NONE));
        yield isLost || map.formula().terms().size() > LONGEST_FORMULA
            ? nothing
            : computed(map.formula(), operands);
      }
      default -> nothing;
    };
  }

  /** A formula, read as sums and products of functions of single values. */
  private Value computed(Formula term, Map<String, Value> operands) {
    Map<String, Domain> domains = new HashMap<>();
    operands.forEach((name, operand) -> domains.put(name, operand.domain));
    Domain result = term.domain(domains);
    Value nothing = new Value(Repertoire.NONE, result);
    List<String> names = term.variables();
    if (names.size() == 1) {
      Value operand = operands.getOrDefault(names.getFirst(), nothing);
      return mapped(operand, term.substitute(names.getFirst(), Formula.z()), result);
    }
    List<Formula> varying =
        term.arguments().stream().filter(part -> !part.variables().isEmpty()).toList();
    if (!(term instanceof Formula.Call call) || varying.stream().anyMatch(Formula::isCondition)) {
      return nothing;
    }
    if (varying.size() == 1) {
      Formula outer = term.replace(Map.of(varying.getFirst(), Formula.z()));
      return mapped(computed(varying.getFirst(), operands), outer, result);
    }
    if (!List.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY).contains(call.op()) || varying.size() != 2) {
      return nothing;
    }
    Repertoire left = computed(call.argument(0), operands).as(result);
    Repertoire right = computed(call.argument(1), operands).as(result);
    return new Value(call.op() == Op.MULTIPLY ? left.times(right) : left.plus(right), result);
  }

  /** Functions of each entry that follow one another count as one. */
  private Value mapped(Value input, Formula function, Domain result) {
    if (function.equals(Formula.z())) {
      return input;
    }
    Value origin = input.origin.orElse(input);
    Formula whole = function.substitute("z", input.function);
    if (whole.terms().size() > LONGEST_FORMULA || origin.domain.join(result) != origin.domain) {
      return new Value(Repertoire.NONE, result);
    }
    Profile profile =
        profiles.computeIfAbsent(
            new Use(whole, origin.domain, result),
            use ->
                new Profile(
                    whole, use.domain, result, () -> hiddenLayers.applyAsInt(whole, use.domain)));
    Repertoire held = origin.held;
    return switch (profile.linearity()) {
      case SCALING -> new Value(held, result);
      case CONJUGATION -> new Value(held.keeping(Skill::conjugated).twisted(), result);
      // The span of the real parts alone is less than the real parts of the span.
      case PART ->
          new Value(
              held.keeping(skill -> skill.inParts().filter(_ -> skill.level() != Level.SPAN))
                  .twisted(),
              result);
      case NONE -> new Value(held.activated(profile), result, Optional.of(origin), whole);
    };
  }
}
