package dev.argand.plugin.activations;

import static dev.argand.core.spec.LayerSpecs.PreluSpec.PER_CHANNEL;
import static dev.argand.core.spec.LayerSpecs.PreluSpec.SLOPE;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Activation.Parameter;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.Option;
import dev.argand.core.spec.LayerSpecs;
import java.util.Set;

/** Functions of a real value. They extend to complex input in several ways, so the user chooses. */
public abstract class RealOnly extends AbstractPlugin implements Activation {
  RealOnly(String name, String summary, Option<?>... options) {
    super(name, summary, options);
  }

  abstract String text(ActivationContext context);

  String alternatives() {
    return "'split: %1$s' for f(re z) + i f(im z), or 'polar: %1$s' for f(|z|) z/|z|"
        .formatted(name());
  }

  @Override
  public final Formula formula(ActivationContext context) {
    if (context.domain() == Domain.COMPLEX) {
      throw new ArgandException(
          name() + " takes real input; on complex input use " + alternatives());
    }
    return Formula.parse(text(context));
  }

  public static final class Relu extends RealOnly {
    public Relu() {
      super("relu", "max(0, x), on real input");
    }

    @Override
    public Set<Layer.Trait> traits() {
      return Set.of(Layer.Trait.RECTIFIER);
    }

    @Override
    String text(ActivationContext context) {
      return "max(0, z)";
    }

    @Override
    String alternatives() {
      return "'real-relu' for max(0, re z), or 'split-relu' for max(0, re z) + i max(0, im z)";
    }
  }

  public static final class LeakyRelu extends RealOnly {
    public LeakyRelu() {
      super("leaky-relu", "x above 0, else slope x", LayerSpecs.LEAKY_SLOPE);
    }

    @Override
    String text(ActivationContext context) {
      return "where(z > 0, z, slope * z)";
    }
  }

  public static final class Prelu extends RealOnly {

    public Prelu() {
      super("prelu", "A leaky ReLU whose slope is learned", SLOPE, PER_CHANNEL);
    }

    @Override
    String text(ActivationContext context) {
      // PyTorch's key for the slope, so that its weights load.
      context.parameter(
          new Parameter(
              "weight", Domain.REAL, context.get(PER_CHANNEL), new Complex(context.get(SLOPE), 0)));
      return "where(z > 0, z, weight * z)";
    }
  }

  public static final class Elu extends RealOnly {
    public Elu() {
      super("elu", "x above 0, else alpha (exp(x) - 1)", LayerSpecs.ELU_ALPHA);
    }

    @Override
    String text(ActivationContext context) {
      return "where(z > 0, z, alpha * expm1(z))";
    }
  }

  public static final class Gelu extends RealOnly {
    public Gelu() {
      super("gelu", "x times the normal distribution function of x");
    }

    @Override
    String text(ActivationContext context) {
      return "z * (0.5 + 0.5 * erf(z * " + Math.sqrt(0.5) + "))";
    }
  }

  public static final class Silu extends RealOnly {
    public Silu() {
      super("silu", "x sigmoid(x)");
    }

    @Override
    String text(ActivationContext context) {
      return "z * sigmoid(z)";
    }
  }

  public static final class Softplus extends RealOnly {
    public Softplus() {
      super("softplus", "log(1 + exp(beta x)) / beta", LayerSpecs.SOFTPLUS_BETA);
    }

    @Override
    String text(ActivationContext context) {
      // At 0 the first argument of max and of min has the gradient, and they add up to 1/2.
      return "max(z, 0) + log1p(exp(beta * min(-z, z))) / beta";
    }
  }
}
