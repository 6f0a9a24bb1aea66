package dev.argand.train.graph;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A loss on the output of a second, frozen network that the prediction drives, over a gain. */
public record FrozenNetworkLoss(Network frozen, double gain, Loss inner) implements Loss {
  // No weight's key starts so.
  private static final String PREFIX = "frozen/";

  @Override
  public String name() {
    return inner.name();
  }

  @Override
  public List<Option<?>> options() {
    return inner.options();
  }

  @Override
  public Node compared(Sample sample) {
    Trace trace = frozen.trace(frozen.toLayerInput(sample.prediction()), Mode.PREDICTION, PREFIX);
    Node output = frozen.toUserOutput(withConstantWeights(trace)).times(1 / gain);
    return inner.compared(sample.withPrediction(output));
  }

  private Node withConstantWeights(Trace trace) {
    Map<Node, Node> rebuilt = new HashMap<>();
    trace
        .weights()
        .forEach((key, weight) ->
            rebuilt.put(
                weight.node(), Node.constant(Objects.requireNonNull(frozen.weights().get(key)))));
    for (Node node : Node.closure(List.of(trace.output()), trace.input()::equals)) {
      if (node.inputs().stream().anyMatch(rebuilt::containsKey)) {
        List<Node> inputs = node.inputs().stream().map(in -> rebuilt.getOrDefault(in, in)).toList();
        rebuilt.put(node, node.withInputs(inputs));
      }
    }
    return rebuilt.getOrDefault(trace.output(), trace.output());
  }

  @Override
  public Terms terms(Sample sample) {
    return inner.terms(sample);
  }

  @Override
  public Optional<Node> residual(Sample sample) {
    return inner.residual(sample);
  }

  @Override
  public Reach reach(Options options) {
    return frozen.reach().getFirst().then(inner.reach(options));
  }
}
