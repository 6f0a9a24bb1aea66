package dev.argand.plugin.activations;

import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Layer;
import java.util.Set;

/** Activations that are one formula with no options, on real and complex input alike. */
public abstract class Fixed extends AbstractPlugin implements Activation {
  private final String text;

  Fixed(String name, String summary, String text) {
    super(name, summary);
    this.text = text;
  }

  @Override
  public final Formula formula(ActivationContext context) {
    return Formula.parse(text);
  }

  /** f(|z|) z/|z| for an f with slope 1 at 0, where phase(z) alone would give no gradient. */
  private static String identityAtOrigin(String function) {
    return "where(abs(z) == 0, z, " + function + "(abs(z)) * phase(z))";
  }

  public static final class RealRelu extends Fixed {
    public RealRelu() {
      super("real-relu", "max(0, re z)", "max(0, re(z))");
    }

    @Override
    public Set<Layer.Trait> traits() {
      return Set.of(Layer.Trait.RECTIFIER);
    }
  }

  /** Example 4.13 of Voigtlaender: a polynomial almost everywhere, yet universal when deep. */
  public static final class AxisRelu extends Fixed {
    public AxisRelu() {
      super(
          "axis-relu",
          "max(0, z) on the real axis, re z elsewhere",
          "where(im(z) == 0, max(0, re(z)), re(z))");
    }
  }

  public static final class Zrelu extends Fixed {
    public Zrelu() {
      super("zrelu", "z in the first quadrant, else 0", "where(re(z) < 0 or im(z) < 0, 0, z)");
    }

    @Override
    public Set<Layer.Trait> traits() {
      return Set.of(Layer.Trait.RECTIFIER);
    }
  }

  public static final class Softsign extends Fixed {
    public Softsign() {
      super("softsign", "z / (1 + |z|)", "z / (1 + abs(z))");
    }
  }

  public static final class Cardioid extends Fixed {
    public Cardioid() {
      super("cardioid", "(1 + cos arg z) z / 2", "(0.5 + 0.5 * re(phase(z))) * z");
    }

    @Override
    public Set<Layer.Trait> traits() {
      return Set.of(Layer.Trait.RECTIFIER);
    }
  }

  public static final class PolarTanh extends Fixed {
    public PolarTanh() {
      super("polar-tanh", "tanh(|z|) z/|z|", identityAtOrigin("tanh"));
    }
  }

  public static final class PolarLog extends Fixed {
    public PolarLog() {
      super("polar-log", "log(1 + |z|) z/|z|", identityAtOrigin("log1p"));
    }
  }

  public static final class Squash extends Fixed {
    public Squash() {
      // Two forms of one function: neither square can overflow where it is used.
      super(
          "squash",
          "|z| z / (1 + |z|^2)",
          "where(abs(z) < 1, z * abs(z) / (1 + abs(z)^2), phase(z) / (1 + (1 / abs(z))^2))");
    }
  }
}
