package ${package};

import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;

/** Keeps the phase, and limits the modulus softly. */
public final class Saturate extends AbstractPlugin implements Activation {
  private static final String NAME = "saturate";
  private static final Option<Double> LEVEL =
      Option.number("level").where(level -> level > 0, "a positive number").orElse(1.0);

  public Saturate() {
    super(NAME, "z / (1 + |z| / level)", LEVEL);
  }

  /** The activation for a model in Java, as in {@code saturate().level(2)}. */
  public static Spec saturate() {
    return new Spec();
  }

  @Override
  public Formula formula(ActivationContext context) {
    return Formula.parse("z / (1 + abs(z) / level)");
  }

  /** Has a method for each option, so the compiler checks it. */
  public static final class Spec extends LayerSpec.Typed<Spec> {
    private Spec() {
      super(NAME);
    }

    /** The modulus that the output approaches; 1 by default. */
    public Spec level(double level) {
      return with(LEVEL, level);
    }
  }
}
