package dev.argand.core.plugin;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A function applied to each entry. A service: its gradient, its kernels and its universality
 * verdict all come from the formula. It is a layer by its name.
 */
public interface Activation extends Plugin {
  /**
   * The function, as a formula in {@code z}. It may also name the {@linkplain
   * ActivationContext#parameter learned parameters} and any option whose value is a number, with
   * {@code _} for {@code -}.
   */
  Formula formula(ActivationContext context);

  /** What kind of function it is, for code that reasons about models. */
  default Set<Layer.Trait> traits() {
    return Set.of();
  }

  /**
   * An activation with its options filled in.
   *
   * @param formula a formula in {@code z} and the parameters
   * @param parameters what is learned
   * @param domain the domain of the input, and of the output
   */
  record Resolved(Formula formula, List<Parameter> parameters, Domain domain) {
    /** Checks that every name is known and that real input stays real. */
    public Resolved {
      parameters = List.copyOf(parameters);
      Map<String, Domain> variables = new HashMap<>(Map.of("z", domain));
      parameters.forEach(parameter -> variables.put(parameter.name(), parameter.domain()));
      if (formula.domain(variables).join(domain) != domain) {
        throw new ArgandException(
            "on real input, "
                + formula
                + " can leave the reals; make the input complex, or restrict the formula");
      }
    }

    /** The activation of x, with its parameters as the layer's own, named after {@code prefix}. */
    public Node apply(LayerContext context, String prefix, Node x) {
      Map<String, Node> values = new HashMap<>(Map.of("z", x));
      for (Parameter each : parameters) {
        Shape shape = Shape.of(each.perChannel ? x.shape().get(0) : 1);
        Node value =
            context.parameter(
                prefix + each.name, shape, each.domain, Initializer.constant(each.initial));
        values.put(each.name, value.withRank(x.shape().rank()));
      }
      Node output = Node.map(withFlatRoots(formula), values).broadcastTo(x.shape());
      return domain == Domain.COMPLEX ? output.toComplex() : output;
    }

    /**
     * The formula with the slope of its roots at 0 taken as 0, as that of |z| is. It is infinite
     * there, and padding and ReLUs make exact zeros common. Guarding the innermost roots is enough,
     * since a branch that is not taken also drops what outer ones pass down.
     */
    public static Formula withFlatRoots(Formula formula) {
      Formula zero = Formula.of(0);
      Map<Formula, Formula> guarded = new HashMap<>();
      for (Formula term : formula.terms()) {
        if (isRoot(term) && term.terms().stream().filter(Resolved::isRoot).count() == 1) {
          Formula base = term.arguments().getFirst();
          Formula isZero = Formula.call(Op.EQUAL, base.apply(Op.ABS), zero);
          guarded.put(term, Formula.where(isZero, term.replace(Map.of(base, zero)), term));
        }
      }
      return formula.replace(guarded);
    }

    private static boolean isRoot(Formula term) {
      if (!(term instanceof Formula.Call call) || call.argument(0) instanceof Formula.Constant) {
        return false;
      }
      boolean mayBeFraction =
          !(call.arguments().getLast() instanceof Formula.Constant power)
              || (power.re() > 0 && power.re() < 1);
      return call.op() == Op.SQRT || (call.op() == Op.POWER && mayBeFraction);
    }

    /** The formula in {@code z} alone, with each parameter at its initial value. */
    public Formula initialFormula() {
      Map<Formula, Formula> values = new HashMap<>();
      for (Parameter parameter : parameters) {
        values.put(
            new Formula.Variable(parameter.name()),
            new Formula.Constant(parameter.initial().re(), parameter.initial().im()));
      }
      return formula.replace(values);
    }
  }

  /**
   * A learned value in a formula.
   *
   * @param name its variable, and the last part of its weight's key
   * @param domain real or complex
   * @param perChannel whether the weight has shape [channels] rather than [1]
   * @param initial where it starts
   */
  record Parameter(String name, Domain domain, boolean perChannel, Complex initial) {
    /** Checks that a real parameter starts real. */
    public Parameter {
      if (domain == Domain.REAL && initial.im() != 0) {
        throw new ArgandException("the real parameter '" + name + "' cannot start at " + initial);
      }
    }
  }
}
