package dev.argand.store;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.ActivationContext;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Pooling;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plugins from outside Argand, whose versions and formulas a test chooses. */
final class ThirdParty {
  static final Swirl SWIRL = new Swirl("swirl", "1.0", "z * exp(i * abs(z))");
  static final Gate GATE = new Gate("gate", "1.0", "x * sigmoid(g)", "x", "g");
  static final Total TOTAL = new Total("total", "2.0", 2);

  private ThirdParty() {}

  record Swirl(String name, String version, String text) implements Activation {
    @Override
    public Formula formula(ActivationContext context) {
      return Formula.parse(text);
    }
  }

  record Gate(String name, String version, String text, String value, String gate)
      implements Layer {
    @Override
    public Node apply(LayerContext context, Node x) {
      Shape channels = Shape.of(x.shape().get(0));
      Node weight = context.parameter("gate", channels, Domain.REAL, Initializer.normal(1));
      return Node.map(text, Map.of(value, x, gate, weight.withRank(x.shape().rank())));
    }
  }

  /** Adds the outputs of two lists of layers, for which it names no branches. */
  record Pair(String name, String version) implements Layer {
    private static final Option<List<LayerSpec>> FIRST = Option.layers("first");
    private static final Option<List<LayerSpec>> SECOND = Option.layers("second");

    @Override
    public List<Option<?>> options() {
      return List.of(FIRST, SECOND);
    }

    @Override
    public Node apply(LayerContext context, Node x) {
      return context.apply(context.get(FIRST), x).plus(context.apply(context.get(SECOND), x));
    }
  }

  record Total(String name, String version, double gain) implements Pooling {
    @Override
    public Node reduce(Options options, Node values, int... axes) {
      return values.sum(axes).times(gain);
    }

    @Override
    public Set<Property> properties() {
      return Set.of();
    }
  }
}
