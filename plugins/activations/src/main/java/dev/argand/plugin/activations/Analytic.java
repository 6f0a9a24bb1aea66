package dev.argand.plugin.activations;

import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Layer;
import java.util.Set;

/** The analytic functions, each on its principal branch. */
public abstract class Analytic extends AbstractPlugin implements Activation {
  private final Op function;

  Analytic(Op function, String summary) {
    super(function.spelling(), summary);
    this.function = function;
  }

  @Override
  public final Formula formula(ActivationContext context) {
    return Formula.z().apply(function);
  }

  public static final class Sigmoid extends Analytic {
    public Sigmoid() {
      super(Op.SIGMOID, "1 / (1 + exp(-z))");
    }

    @Override
    public Set<Layer.Trait> traits() {
      return Set.of(Layer.Trait.SIGMOID);
    }
  }

  public static final class Tanh extends Analytic {
    public Tanh() {
      super(Op.TANH, "The hyperbolic tangent");
    }
  }

  public static final class Tan extends Analytic {
    public Tan() {
      super(Op.TAN, "The tangent");
    }
  }

  public static final class Sin extends Analytic {
    public Sin() {
      super(Op.SIN, "The sine");
    }
  }

  public static final class Sinh extends Analytic {
    public Sinh() {
      super(Op.SINH, "The hyperbolic sine");
    }
  }

  public static final class Arcsin extends Analytic {
    public Arcsin() {
      super(Op.ARCSIN, "The inverse sine");
    }
  }

  public static final class Arccos extends Analytic {
    public Arccos() {
      super(Op.ARCCOS, "The inverse cosine");
    }
  }

  public static final class Arctan extends Analytic {
    public Arctan() {
      super(Op.ARCTAN, "The inverse tangent");
    }
  }

  public static final class Arcsinh extends Analytic {
    public Arcsinh() {
      super(Op.ARCSINH, "The inverse hyperbolic sine");
    }
  }

  public static final class Arctanh extends Analytic {
    public Arctanh() {
      super(Op.ARCTANH, "The inverse hyperbolic tangent");
    }
  }
}
