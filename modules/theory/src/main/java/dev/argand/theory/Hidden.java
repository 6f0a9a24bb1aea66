package dev.argand.theory;

import com.google.common.cache.CacheBuilder;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Activation;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.exact.Analysis;
import java.util.Map;
import java.util.Optional;

/**
 * What a model applies to each entry between two linear layers.
 *
 * @param formula the function, with any learned parameters at their first values
 * @param domain the domain of its input
 * @param learned whether it has such parameters
 */
record Hidden(Formula formula, Domain domain, boolean learned) {
  // A deep model repeats a few activations, and the search for a remedy meets them again.
  private static final Map<Formula, ActivationVerdict> COMPLEX =
      CacheBuilder.newBuilder().maximumSize(64).<Formula, ActivationVerdict>build().asMap();
  private static final Map<Formula, RealVerdict> REAL =
      CacheBuilder.newBuilder().maximumSize(64).<Formula, RealVerdict>build().asMap();

  /** The layer's function, if it is an activation or any other single map, such as a modulus. */
  static Optional<Hidden> of(TracedLayer layer) {
    Domain domain = layer.input().domain();
    if (layer.activation().isPresent()) {
      Activation.Resolved function = layer.activation().get();
      return Optional.of(
          new Hidden(function.initialFormula(), domain, !function.parameters().isEmpty()));
    }
    return layer.output().primitive() instanceof Primitive.Elementwise map
            && layer.output().domain().join(domain) == domain
            && layer.output().inputs().size() == 1
            && layer.output().inputs().contains(layer.input())
        ? Optional.of(
            new Hidden(
                map.formula().substitute(map.names().getFirst(), Formula.z()), domain, false))
        : Optional.empty();
  }

  Hidden then(Hidden next) {
    return new Hidden(next.formula.substitute("z", formula), domain, learned || next.learned);
  }

  /** Whether a power of the Laplacian removes it everywhere, whatever is learned. */
  boolean isPolyharmonic() {
    Analysis analysis = Analysis.on(domain, formula);
    return !learned && analysis.polyharmonicOrder().isPresent() && analysis.holdsEverywhere();
  }

  RealVerdict onReals() {
    return REAL.computeIfAbsent(formula, RealVerdict::of);
  }

  ActivationVerdict dense() {
    return domain == Domain.REAL
        ? onReals().dense()
        : COMPLEX.computeIfAbsent(formula, ActivationVerdict::of);
  }

  @Override
  public String toString() {
    return ActivationVerdict.quoted(formula);
  }
}
