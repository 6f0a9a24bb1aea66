package dev.argand.plugin.activations;

import static dev.argand.core.spec.LayerSpecs.FormulaSpec.NUMBERS;
import static dev.argand.core.spec.LayerSpecs.FormulaSpec.PARAMETERS;

import dev.argand.core.ArgandException;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.spec.LayerSpecs.FormulaSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The activation that a user types as a formula, with named numbers and learned parameters. */
public final class TypedFormula extends AbstractPlugin implements Activation {
  private static final String NAME = "activation";
  private static final Option<String> FORMULA = FormulaSpec.FORMULA.map(TypedFormula::checked);

  public TypedFormula() {
    super(NAME, "Any formula in z", FORMULA, NUMBERS, PARAMETERS);
  }

  @Override
  public Formula formula(ActivationContext context) {
    if (isAlias(context.options())) {
      return context.activation(LayerSpec.of(context.get(FORMULA)), context.domain());
    }
    Formula formula = Formula.parse(context.get(FORMULA));
    Map<Formula, Formula> numbers = new HashMap<>();
    context
        .get(NUMBERS)
        .forEach((name, value) -> {
          checkUsed(formula, name);
          numbers.put(new Formula.Variable(name), new Formula.Constant(value.re(), value.im()));
        });
    context
        .get(PARAMETERS)
        .forEach((name, parameter) -> {
          checkUsed(formula, name);
          if (numbers.containsKey(context.parameter(parameter.apply(name)))) {
            throw new ArgandException("'" + name + "' is both an option and a parameter");
          }
        });
    return formula.replace(numbers);
  }

  /** If {@code spec} is a typed formula, the same with {@code argument} in place of z. */
  static Optional<LayerSpec> withArgument(LayerSpec spec, Formula argument) {
    if (!spec.name().equals(NAME)) {
      return Optional.empty();
    }
    Options options = Options.of(new TypedFormula().options(), spec.options(), spec.origin());
    if (isAlias(options)) {
      return Optional.empty();
    }
    String key = spec.options().containsKey(LayerSpec.SHORTHAND) ? LayerSpec.SHORTHAND : "formula";
    return Optional.of(
        spec.with(key, Formula.parse(options.get(FORMULA)).substitute("z", argument)));
  }

  /** Whether the user wrote another activation's name, as in {@code activation: relu}. */
  private static boolean isAlias(Options options) {
    return isName(options.get(FORMULA))
        && !options.isGiven(NUMBERS)
        && !options.isGiven(PARAMETERS);
  }

  private static boolean isName(String text) {
    return !List.of(NAME, "i", "pi").contains(LayerSpec.activation(text).name());
  }

  /** Parsing while the option is read gives a fault its line in the file. */
  private static String checked(String text) {
    return isName(text) ? text : Formula.parse(text).toString();
  }

  private static void checkUsed(Formula formula, String name) {
    if (List.of("z", "i", "pi").contains(name)) {
      throw new ArgandException("the name '" + name + "' is taken");
    }
    if (!formula.variables().contains(name)) {
      throw new ArgandException("the formula " + formula + " does not use '" + name + "'");
    }
  }
}
