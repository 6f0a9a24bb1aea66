package dev.argand.train.graph;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Carries;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loss on the output of a second, frozen network that the prediction drives, over a gain.
 *
 * @param inputs those of the first network, among which the frozen one finds its others by name
 */
public record FrozenNetworkLoss(Network frozen, double gain, Loss inner, Bundle inputs)
    implements Loss {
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
    return compared(sample, null);
  }

  /** The same in a frame, whose state the frozen network shares. */
  Node compared(Sample sample, @Nullable Carries carries) {
    Node drive = frozen.inputBundle().drivenBy(sample.prediction(), inputs, sample.input());
    Trace trace = frozen.trace(frozen.toLayerInput(drive), Mode.PREDICTION, PREFIX, carries);
    Map<String, Node> states = carries == null ? new HashMap<>() : carries.results();
    Map<Node, Node> rebuilt = withConstantWeights(trace, states.values());
    states.replaceAll((_, state) -> rebuilt.getOrDefault(state, state));
    Node output =
        frozen.toUserOutput(rebuilt.getOrDefault(trace.output(), trace.output())).times(1 / gain);
    return inner.compared(sample.withPrediction(output));
  }

  /** What takes the place of each node that reads a weight. */
  private Map<Node, Node> withConstantWeights(Trace trace, Collection<Node> states) {
    List<Node> roots = Stream.concat(Stream.of(trace.output()), states.stream()).toList();
    Map<Node, Node> rebuilt = new HashMap<>();
    trace
        .weights()
        .forEach((key, weight) ->
            rebuilt.put(
                weight.node(), Node.constant(Objects.requireNonNull(frozen.weights().get(key)))));
    for (Node node : Node.closure(roots, trace.input()::equals)) {
      if (node.inputs().stream().anyMatch(rebuilt::containsKey)) {
        List<Node> inputs = node.inputs().stream().map(in -> rebuilt.getOrDefault(in, in)).toList();
        rebuilt.put(node, node.withInputs(inputs));
      }
    }
    return rebuilt;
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
