package dev.argand.plugin.pooling;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Pooling;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** The poolings that are Lipschitz, permutation-invariant and onto, as universality needs. */
public abstract class Reduction extends AbstractPlugin implements Pooling {
  Reduction(String name, String summary, Option<?>... options) {
    super(name, summary, options);
  }

  @Override
  public Set<Property> properties() {
    return EnumSet.of(Property.LIPSCHITZ, Property.PERMUTATION_INVARIANT, Property.ONTO);
  }

  final Node real(Node values) {
    if (values.domain() == Domain.COMPLEX) {
      throw new ArgandException(
          "'"
              + name()
              + "' pools real values; on complex ones use 'max-modulus' or 'softmax-modulus', or"
              + " put 'modulus' or 'real' before it");
    }
    return values;
  }

  public static final class Sum extends Reduction {
    public Sum() {
      super("sum", "The sum");
    }

    @Override
    public Node reduce(Options options, Node values, int... axes) {
      return values.sum(axes);
    }
  }

  public static final class Mean extends Reduction {
    public Mean() {
      super("mean", "The mean");
    }

    @Override
    public Node reduce(Options options, Node values, int... axes) {
      return values.mean(axes);
    }
  }

  public static final class Max extends Reduction {
    public Max() {
      super("max", "The largest of real values");
    }

    @Override
    public Set<Property> properties() {
      return EnumSet.allOf(Property.class);
    }

    @Override
    public Node reduce(Options options, Node values, int... axes) {
      return real(values).max(axes);
    }
  }

  public static final class Min extends Reduction {
    public Min() {
      super("min", "The smallest of real values");
    }

    @Override
    public Node reduce(Options options, Node values, int... axes) {
      return real(values).map("-z").max(axes).map("-z");
    }
  }

  public static final class LogSumExp extends Reduction {
    public LogSumExp() {
      super("logsumexp", "log of the sum of exp(x), of real values");
    }

    @Override
    public Set<Property> properties() {
      return EnumSet.allOf(Property.class);
    }

    @Override
    public Node reduce(Options options, Node values, int... axes) {
      // Any finite shift gives the same value and gradient; the largest keeps exp in range.
      Node shift =
          Node.map(
              "where(abs(top) < infinity, top, 0)",
              Map.of(
                  "top", real(values).detach().max(axes),
                  "infinity", Node.constant(Double.POSITIVE_INFINITY)));
      Node total = Node.map("exp(x - shift)", Map.of("x", values, "shift", shift)).sum(axes);
      return Node.map("shift + log(abs(total))", Map.of("shift", shift, "total", total));
    }
  }
}
