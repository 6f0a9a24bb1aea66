package dev.argand.train.graph;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Loss;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A network with the loss that it is to lower, and the way to run it.
 *
 * @param loss the settings' loss, or one that wraps it
 */
public record Problem(Network network, Settings settings, Loss loss, RunSettings run) {
  /** The problem that a network's own settings state. */
  public static Problem of(Network network, RunSettings run) {
    return of(network, Settings.of(network), run);
  }

  /** The problem of scoring a predictor's network. */
  public static Problem ofScoring(Predictor predictor) {
    return of(predictor.network(), Settings.forScoring(predictor.network()), predictor.settings());
  }

  private static Problem of(Network network, Settings settings, RunSettings run) {
    return new Problem(network, settings, settings.loss().plugin(), run);
  }

  /** This problem for the same model with other weights, scales or classes. */
  public Problem with(Network other) {
    return new Problem(other, settings, loss, run);
  }

  /** This problem with a loss that wraps the settings' own. */
  public Problem with(Loss wrapping) {
    return new Problem(network, settings, wrapping, run);
  }

  /** This problem with some keys under {@code train} changed. */
  public Problem withTrain(Map<String, ?> keys) {
    Network changed = network.withTrain(keys);
    return new Problem(changed, Settings.of(changed), loss, run);
  }

  public long seed() {
    return settings.seed();
  }

  /**
   * The network whose outputs the loss takes: a classifier's, without a last softmax or sigmoid.
   */
  public Network scored() {
    Network scored =
        settings
            .weighted()
            .map(_ -> network.withOutputs(network.scoredNames().toArray(String[]::new)))
            .orElse(network);
    for (Map.Entry<String, Settings> output : settingsByOutput().entrySet()) {
      if (output.getValue().classifies()) {
        scored = LogitNetwork.of(scored, output.getKey(), output.getValue().loss().plugin());
      }
    }
    return scored;
  }

  /** The settings of each output that has a target. */
  public Map<String, Settings> settingsByOutput() {
    return settings.weighted().isPresent()
        ? settings.byOutput()
        : Map.of(network.model().outputNames().getFirst(), settings);
  }

  /** The outputs whose targets are values rather than labels. */
  public List<String> regressions() {
    return List.copyOf(Maps.filterValues(settingsByOutput(), own -> !own.classifies()).keySet());
  }

  /** The loss of a whole data set, from its sums and its metrics' figures. */
  public double lossOfAll(RunningLoss running, Map<String, Double> figures) {
    double common = running.lossOfAll();
    return settings
        .weighted()
        .map(sum -> sum.total(term -> figures.get(Meter.figureName(term))).orElse(common))
        .orElse(common);
  }

  /** Whether the loss is a sum of squares. */
  public boolean hasResidual() {
    Node output = (settings.weighted().isPresent() ? scored() : network).trace().output();
    Loss.Sample sample =
        new Loss.Sample(
            settings.loss().options(), network.trace().input(), output, output, Optional.empty());
    return loss.residual(sample).isPresent();
  }

  /** A graph, compiled as this problem runs. */
  public Executable compile(Graph graph) {
    return run.compile(network.registry(), graph);
  }

  /** A computation on the loss's graph, which starts with this network's weights. */
  public CompiledGraph compile(Mode mode, RunSettings where, Function<LossGraph, Graph> build) {
    return new CompiledGraph(
        data -> build.apply(LossGraph.of(this, data, mode)),
        graph -> where.compile(network.registry(), graph),
        network.weights());
  }

  /**
   * The variables that training changes, by key.
   *
   * @throws ArgandException if there are none, or if {@code freeze} names no weight
   */
  public Map<String, Node> learned() {
    List<String> keys = List.copyOf(network.weights().keySet());
    for (String frozen : settings.get(Keys.FREEZE)) {
      if (keys.stream().noneMatch(key -> network.trace().isWithin(key, List.of(frozen)))) {
        throw Suggestions.unknown("weight or layer with weights", frozen, keys).at("freeze");
      }
    }
    Map<String, Node> learned = learned(network.trace());
    if (learned.isEmpty()) {
      throw new ArgandException("the model has no weights to train");
    }
    return learned;
  }

  /** The variables of a trace that training changes, by key. */
  public Map<String, Node> learned(Trace trace) {
    Map<String, Node> learned = new LinkedHashMap<>();
    for (Weight weight : trace.parameters()) {
      if (!trace.isWithin(weight.key(), network.model().frozen())) {
        learned.put(weight.key(), weight.node());
      }
    }
    return learned;
  }

  /** A trace's updates of the running statistics that are not frozen, by key. */
  public Map<String, Graph.Update> stateUpdates(Trace trace) {
    Map<Node, Graph.Update> byVariable = Maps.uniqueIndex(trace.updates(), Graph.Update::variable);
    Map<String, Graph.Update> updates = new LinkedHashMap<>();
    for (Weight weight : trace.weights().values()) {
      Graph.Update update = byVariable.get(weight.node());
      if (update != null && !trace.isWithin(weight.key(), network.model().frozen())) {
        updates.put(weight.key(), update);
      }
    }
    return updates;
  }
}
