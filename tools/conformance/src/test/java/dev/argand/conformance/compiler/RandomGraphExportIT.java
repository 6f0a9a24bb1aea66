package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.onnxruntime.OrtException;
import dev.argand.compiler.Gradients;
import dev.argand.conformance.export.Exported;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.onnx.OnnxExport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random graphs as a plugin's layer. With its gradient, each has the adjoint primitives too. */
class RandomGraphExportIT {
  private static final class RandomLayer extends AbstractPlugin implements Layer {
    private final RandomGraph graph;
    private final Node result;

    RandomLayer(RandomGraph graph) {
      super("random", "A random graph, and the gradient of its energy");
      this.graph = graph;
      Node gradient =
          Gradients.pullback(graph.output, graph.output, List.of(graph.input), Long.MAX_VALUE)
              .getFirst();
      result = Node.concat(0, List.of(flat(graph.output), flat(gradient)));
    }

    private static Node flat(Node value) {
      return value.reshape(Shape.of(value.shape().size()));
    }

    @Override
    public Node apply(LayerContext context, Node x) {
      Map<Node, Node> given = new HashMap<>(Map.of(graph.input, x));
      for (Node variable : graph.variables) {
        String name = ((Primitive.Variable) variable.primitive()).name();
        given.put(variable, Node.constant(graph.values.get(name)));
      }
      return Node.substitute(List.of(result), given).getFirst();
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("argand.seeds", 120));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesUnlessItMixesSamples(int seed) throws OrtException {
    RandomGraph graph = new RandomGraph(seed, seed % 3 == 0);
    InputSpec input = new InputSpec(graph.input.shape(), graph.input.domain(), List.of(false));
    Network network =
        Network.of(
            Model.of(input, LayerSpec.of("random")), Registry.load().with(new RandomLayer(graph)));
    if (Node.closure(List.of(graph.output)).stream()
        .anyMatch(node -> node.primitive() instanceof Primitive.BatchSum)) {
      assertThatThrownBy(OnnxExport.of(network)::translate).hasMessageContaining("in the batch");
      return;
    }
    try (Exported exported =
        new Exported(network, seed % 4 == 0 ? Precision.DOUBLE : Precision.SINGLE)) {
      exported.assertAgrees(exported.inputs(3, size -> size));
    }
  }
}
