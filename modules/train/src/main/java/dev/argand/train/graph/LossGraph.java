package dev.argand.train.graph;

import dev.argand.compiler.Gradients;
import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Options;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.settings.Augmentation;
import dev.argand.train.settings.Keys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The graph from the data to the loss, for one shape of sample. Every optimiser and every check
 * builds on it.
 *
 * @param inputs the input and the target; for a frame of a recording, its mask; with a recurrence,
 *     the state that the frame starts from, and perhaps the loss's gradient for the next state
 * @param sample what the loss sees, in the units of the layers
 * @param inUserUnits what the metrics see
 * @param nextState the state that a recurrent frame passes on, if it is one
 */
public record LossGraph(
    List<Node> inputs,
    Trace trace,
    Loss.Sample sample,
    Loss.Sample inUserUnits,
    Loss.Terms terms,
    List<Node> nextState) {
  /** The place of a recurrent frame's state among the inputs. */
  public static final int STATE = 3;

  private static final int NEXT_GRADIENT = 4;

  static LossGraph of(Problem problem, List<Tensor> data, Mode mode) {
    Network network = problem.scored();
    boolean classifies = problem.settings().classifies();
    Node input = input("input", data.get(0), network.model().input().domain());
    Node target = input("target", data.get(1), network.trace().output().domain());
    List<Node> inputs = new ArrayList<>(List.of(input, target));
    for (int at = inputs.size(); at < data.size(); at++) {
      inputs.add(
          input(List.of("mask", "state", "next-gradient").get(at - 2), data.get(at), Domain.REAL));
    }
    Optional<Node> mask = inputs.stream().skip(2).findFirst();
    FrameState state = inputs.size() > STATE ? new FrameState(problem, inputs.get(STATE)) : null;

    Augmentation.Pair pair = new Augmentation.Pair(input, target);
    if (mode == Mode.TRAINING) {
      for (Augmentation each : problem.settings().get(Keys.AUGMENT).stream().distinct().toList()) {
        pair =
            Augmented.of(
                pair,
                problem,
                network,
                own -> each.apply(own, mask.isPresent(), problem.settings()));
      }
    }
    Trace trace =
        network.trace(
            network.toLayerInput(pair.input()), mode, "", state == null ? null : state.first());
    Node output = network.toUserOutput(trace.output());
    Options options = problem.settings().loss().options();
    Loss.Sample user = new Loss.Sample(options, pair.input(), output, pair.target(), mask);
    user =
        user.withPrediction(
            state != null && problem.loss() instanceof FrozenNetworkLoss chain
                ? chain.compared(user, state.second(chain.frozen()))
                : problem.loss().compared(user));

    UnaryOperator<Node> toLayers = classifies ? UnaryOperator.identity() : network::toLayerOutput;
    boolean isOnlyScaled =
        !classifies && network.outputLimit().isEmpty() && user.prediction().equals(output);
    Node prediction = isOnlyScaled ? trace.output() : toLayers.apply(user.prediction());
    Loss.Sample sample =
        new Loss.Sample(options, trace.input(), prediction, toLayers.apply(pair.target()), mask);
    List<Node> next = state == null ? List.of() : List.of(state.next());
    return new LossGraph(inputs, trace, sample, user, terms(problem.loss(), sample), next);
  }

  private static Node input(String name, Tensor samples, Domain domain) {
    return Node.input(name, samples.shape().from(1), domain);
  }

  /** A loss's terms, checked. */
  public static Loss.Terms terms(Loss loss, Loss.Sample sample) {
    Loss.Terms terms = Node.labelled("loss", () -> PluginCalls.of(loss, () -> loss.terms(sample)));
    return new Loss.Terms(
        PluginCalls.realScalar(loss, terms.sum()), PluginCalls.realScalar(loss, terms.weight()));
  }

  /**
   * The batch's sum and weight of the loss, which a {@link RunningLoss} reads, then more values.
   */
  public Graph graph(List<Node> more, List<Graph.Update> updates) {
    List<Node> outputs =
        new ArrayList<>(List.of(terms.sum().sumOverBatch(), terms.weight().sumOverBatch()));
    outputs.addAll(more);
    return new Graph(inputs, outputs, updates);
  }

  /** One over the batch's weight; a batch with no weight teaches nothing. */
  public Node scale() {
    return terms.weight().sumOverBatch().map("where(z > 0, 1 / z, 0)");
  }

  /** The gradients of the batch's sum, which {@link #scale} turns into those of its loss. */
  public List<Node> gradients(Collection<Node> variables) {
    Node sum = terms.sum();
    if (inputs.size() > NEXT_GRADIENT) {
      // To first order, this is what the later frames lose through the state that this one passes
      // on.
      sum = sum.plus(nextState.getFirst().times(inputs.get(NEXT_GRADIENT)).sumAll());
    }
    return Gradients.of(sum, List.copyOf(variables));
  }
}
