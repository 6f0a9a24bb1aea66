package dev.argand.plugin.layers.conversion;

import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import java.util.EnumSet;
import java.util.Set;

/** One real number from each entry. */
public abstract class Part extends AbstractPlugin implements Layer {
  private final Op function;
  private final Set<Trait> traits;

  Part(String name, String summary, Op function, Trait... traits) {
    super(name, summary);
    this.function = function;
    this.traits = EnumSet.of(Trait.REAL_PROJECTION, traits);
  }

  @Override
  public final Set<Trait> traits() {
    return Set.copyOf(traits);
  }

  @Override
  public final Node apply(LayerContext context, Node x) {
    return x.map(Formula.z().apply(function));
  }

  public static final class Modulus extends Part {
    public Modulus() {
      super("modulus", "|z|, as real values", Op.ABS, Trait.MODULUS);
    }
  }

  public static final class Real extends Part {
    public Real() {
      super("real", "The real parts", Op.RE, Trait.LINEAR_PROJECTION);
    }
  }

  public static final class Imag extends Part {
    public Imag() {
      super("imag", "The imaginary parts, as real values", Op.IM, Trait.LINEAR_PROJECTION);
    }
  }

  public static final class Arg extends Part {
    public Arg() {
      super("arg", "The angle from -pi to pi, and 0 at 0", Op.ARG);
    }
  }
}
