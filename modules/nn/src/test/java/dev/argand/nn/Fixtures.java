package dev.argand.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;

/** Settings, data and a few outside layers that the tests share. */
final class Fixtures {
  /** {@code -Dargand.effort=10} makes the random and repeated tests ten times as long. */
  static final int EFFORT = Integer.getInteger("argand.effort", 1);

  static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE);

  static final Registry PLUGINS =
      Registry.load()
          .with(new Outside("test-leak", Fixtures::leak), new Outside("test-trim", Fixtures::trim));

  private Fixtures() {}

  record Outside(String name, BiFunction<LayerContext, Node, Node> body) implements Layer {
    @Override
    public Node apply(LayerContext context, Node x) {
      return body.apply(context, x);
    }
  }

  /** h(t) = 0.9 h(t − 1) + x(t). */
  private static Node leak(LayerContext context, Node x) {
    Node state = context.carried("h", x.shape().with(1, 1), x.domain());
    List<Node> states = new ArrayList<>();
    for (int at = 0; at < x.shape().get(1); at++) {
      state = state.times(0.9).plus(x.slice(1, at, at + 1));
      states.add(state);
    }
    context.carry("h", state);
    return Node.concat(1, states);
  }

  private static Node trim(LayerContext context, Node x) {
    context.declare(List.of(Reach.of(-1, 1)));
    return x.slice(1, 1, x.shape().get(1) - 2);
  }

  static Network network(InputSpec input, LayerSpec... layers) {
    return Network.of(Model.of(input, layers), PLUGINS);
  }

  static Tensor noise(Domain domain, int... shape) {
    return Initializer.normal(1).create(Shape.of(shape), domain, new Random(7));
  }

  static void assertClose(Tensor actual, Tensor expected, double tolerance) {
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(actual.toDoubles()).containsExactly(expected.toDoubles(), within(tolerance));
  }
}
