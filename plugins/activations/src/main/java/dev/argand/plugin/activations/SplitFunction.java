package dev.argand.plugin.activations;

import static dev.argand.core.spec.LayerSpecs.FUNCTION;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerSpec;
import java.util.Set;

/** A real function applied to the real and the imaginary part apart. */
public final class SplitFunction extends AbstractPlugin implements Activation {

  public SplitFunction() {
    super("split", "f(re z) + i f(im z), for any real activation or formula f", FUNCTION);
  }

  @Override
  public Formula formula(ActivationContext context) {
    return lift(context, context.get(FUNCTION));
  }

  private static Formula lift(ActivationContext context, LayerSpec function) {
    Formula real = context.activation(function, Domain.REAL);
    if (context.domain() == Domain.REAL) {
      return real;
    }
    return real.substitute("z", Formula.z().apply(Op.RE))
        .plus(Formula.i().times(real.substitute("z", Formula.z().apply(Op.IM))));
  }

  /** The split form of one function, under a name of its own. */
  abstract static class Named extends AbstractPlugin implements Activation {
    private final String function;

    Named(String function) {
      super("split-" + function, function + "(re z) + i " + function + "(im z)");
      this.function = function;
    }

    @Override
    public final Formula formula(ActivationContext context) {
      return lift(context, LayerSpec.of(function));
    }
  }

  public static final class Relu extends Named {
    public Relu() {
      super("relu");
    }

    @Override
    public Set<Layer.Trait> traits() {
      return Set.of(Layer.Trait.RECTIFIER);
    }
  }

  public static final class Sigmoid extends Named {
    public Sigmoid() {
      super("sigmoid");
    }
  }

  public static final class Tanh extends Named {
    public Tanh() {
      super("tanh");
    }
  }
}
