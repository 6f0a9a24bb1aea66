package dev.argand.core.plugin;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.Activation.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What an {@link Activation} may ask while it writes its formula. */
public final class ActivationContext {
  private final Registry registry;
  private final Options options;
  private final Domain domain;
  private final Map<String, Parameter> parameters;

  ActivationContext(
      Registry registry, Options options, Domain domain, Map<String, Parameter> parameters) {
    this.registry = registry;
    this.options = options;
    this.domain = domain;
    this.parameters = parameters;
  }

  /** The options that the user gave. */
  public Options options() {
    return options;
  }

  /** One option's value. */
  public <T> T get(Option<T> option) {
    return options.get(option);
  }

  /** Whether z is real or complex. On real input the formula must provably stay real. */
  public Domain domain() {
    return domain;
  }

  /** Declares a real parameter, learned for each channel, and gives its variable. */
  public Formula parameter(String name, double initial) {
    return parameter(new Parameter(name, Domain.REAL, true, new Complex(initial, 0)));
  }

  /** Declares a learned parameter and gives its variable. It hides an option of the same name. */
  public Formula parameter(Parameter parameter) {
    Parameter known = parameters.putIfAbsent(parameter.name(), parameter);
    if (List.of("z", "i", "pi").contains(parameter.name())
        || (known != null && !known.equals(parameter))) {
      throw new ArgandException("the name '" + parameter.name() + "' is taken");
    }
    return new Formula.Variable(parameter.name());
  }

  /** Another activation's formula on the given domain. Its parameters become this one's. */
  public Formula activation(LayerSpec spec, Domain input) {
    Activation.Resolved inner = registry.activation(spec, input);
    inner.parameters().forEach(this::parameter);
    return inner.formula();
  }

  Activation.Resolved resolve(Activation activation, Supplier<Formula.Interval> range) {
    Formula formula = activation.formula(this);
    Map<Formula, Formula> numbers = new HashMap<>();
    for (Option<?> option : activation.options()) {
      String name = option.name().replace('-', '_');
      if (!parameters.containsKey(name)) {
        Formula variable = new Formula.Variable(name);
        switch (options.find(option).orElse(null)) {
          case Number number -> numbers.put(variable, Formula.of(number.doubleValue()));
          case Complex value -> numbers.put(variable, new Formula.Constant(value.re(), value.im()));
          case null, default -> {}
        }
      }
    }
    Formula filled = formula.replace(numbers);
    List<Activation.Parameter> learned = List.copyOf(parameters.values());
    try {
      return new Activation.Resolved(filled, learned, domain);
    } catch (ArgandException _) {
      // It may still stay real on the values that reach it, as log(1 + z) does after a modulus.
      Formula limited = filled.substitute("z", range.get().clamp(Formula.z()));
      return new Activation.Resolved(limited, learned, domain);
    }
  }
}
