package dev.argand.core.graph;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes elementwise nodes. A deep network repeats a few formulas, so their checks are cached. */
final class Elementwise {
  private record Use(Formula formula, Map<String, Domain> domains) {}

  private record Checked(Primitive.Elementwise primitive, Domain domain) {}

  private static final List<String> CONSTANTS = List.of("i", "pi");

  private static final Map<String, Formula> PARSED =
      CacheBuilder.newBuilder().maximumSize(1024).<String, Formula>build().asMap();
  private static final Map<Use, Checked> CHECKED =
      CacheBuilder.newBuilder().maximumSize(1024).<Use, Checked>build().asMap();

  private Elementwise() {}

  static Formula parse(String text) {
    return PARSED.computeIfAbsent(text, Formula::parse);
  }

  static Node of(Formula formula, Map<String, Node> values) {
    Use use = new Use(formula, Map.copyOf(Maps.transformValues(values, Node::domain)));
    Checked checked = CHECKED.computeIfAbsent(use, Elementwise::check);
    List<Node> inputs =
        checked.primitive.names().stream()
            .map(name -> Objects.requireNonNull(values.get(name)))
            .toList();
    if (checked.primitive.formula() instanceof Formula.Variable) {
      return inputs.getFirst();
    }
    Shape shape = inputs.stream().map(Node::shape).reduce(Shape.SCALAR, Shape::broadcast);
    return new Node(checked.primitive, inputs, shape, checked.domain);
  }

  private static Checked check(Use use) {
    for (String name : CONSTANTS) {
      if (use.domains.containsKey(name) && !use.formula.variables().contains(name)) {
        throw new ArgandException(
            "'"
                + name
                + "' is a constant in every formula, so it cannot name a value; choose another name");
      }
    }
    Formula.Typed typed = use.formula.typed(use.domains);
    return new Checked(
        new Primitive.Elementwise(typed.formula(), typed.formula().variables()), typed.domain());
  }
}
