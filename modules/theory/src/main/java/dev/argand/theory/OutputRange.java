package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Pooling;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.exact.Analysis;
import java.util.List;
import java.util.Optional;

/** Finds values that a model's output can never take. */
record OutputRange(Layout layout) {
  Optional<String> obstruction() {
    List<TracedLayer> layers = layout.layers();
    if (layers.isEmpty()) {
      return Optional.empty();
    }
    TracedLayer last = layers.getLast();
    Node end = last.output();
    if (layout.endsWithPooling()) {
      if (!layout.pooling().orElseThrow().contains(Pooling.Property.ONTO)) {
        return Optional.of(
            "the pooling of "
                + last
                + " is not onto, so some outputs cannot occur (Proposition 2.1)");
      }
      // It lies between the maximum and the maximum plus a constant, which its graph does not show.
      boolean isNearMaximum =
          layout.pooling().orElseThrow().contains(Pooling.Property.NEAR_MAXIMUM);
      end = isNearMaximum ? last.input() : end;
    }
    return behind(end);
  }

  /** Walks back through whatever keeps a one-sided range one-sided, to the map that made it. */
  private Optional<String> behind(Node end) {
    boolean scaled = false;
    for (Node node = end; !node.inputs().isEmpty(); node = node.inputs().getFirst()) {
      switch (node.primitive()) {
        case Primitive.View _, Primitive.Reshape _, Primitive.Sum _, Primitive.Max _ -> {}
        case Primitive.Convolve _ -> {
          if (node.domain() != Domain.REAL || node.inputs().getLast().shape().size() > 1) {
            return Optional.empty();
          }
          scaled = true;
        }
        case Primitive.Elementwise(Formula formula, List<String> names) when names.size() == 1 -> {
          Formula function = formula.substitute(names.getFirst(), Formula.z());
          Domain domain = node.inputs().getFirst().domain();
          Analysis analysis = Analysis.on(domain, function);
          if (scaled ? analysis.keepsItsSign() : analysis.isOneSided(node.domain())) {
            return Optional.of(
                scaled
                    ? "the last layer has one plain channel, so all its outputs have one sign (Section 4.2)"
                    : "the output comes from "
                        + ActivationVerdict.quoted(function)
                        + ", which does not take every value");
          }
          if (domain != node.domain() || !isMultiple(function)) {
            return Optional.empty();
          }
        }
        default -> {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isMultiple(Formula function) {
    return Analysis.same(function, Formula.z().times(function.substitute("z", Formula.of(1))));
  }
}
