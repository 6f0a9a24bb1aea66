package dev.argand.train.loop;

import com.google.common.base.Suppliers;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.nn.RunSettings;
import dev.argand.nn.internal.Limits;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.LossGraph;
import dev.argand.train.graph.Meter;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.loader.Playback.Played;
import dev.argand.train.settings.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The loss and the metrics of finished predictions, gathered piece by piece. They are computed in
 * double precision, so that no amplitude overflows and the size of the pieces does not show.
 */
public final class Scores {
  /** Up to this many entries in a batch, interpreting the sums is quicker than making kernels. */
  private static final int MOST_INTERPRETED = 1 << 17;

  private static final String INTERPRETER = "scalar";

  private final Problem problem;
  private int batchEntries;
  private final List<Configured<Metric>> metrics;
  private final Meter meter;
  private final RunningLoss running = new RunningLoss();
  private final CompiledGraph compiled;
  private final Supplier<Map<String, Double>> figures;
  private final boolean needsWholeRecordings;
  private final List<Played> waiting = new ArrayList<>();

  /**
   * Measures the loss, those of the named metrics that suit, and those that the settings ask for.
   */
  public Scores(Problem problem, List<String> names, OptionalInt segment) {
    Settings settings = problem.settings();
    Map<String, Configured<Metric>> byName = new LinkedHashMap<>();
    Stream.concat(
            names.stream()
                .flatMap(name -> settings.suitingMetrics(name).stream())
                .map(settings::configured),
            settings.metrics().stream())
        .forEach(metric -> byName.put(metric.plugin().name(), metric));
    this.problem = problem;
    this.metrics = List.copyOf(byName.values());
    this.meter = segment.isPresent() ? Meter.ofSegments(metrics) : Meter.of(metrics);
    this.figures = Suppliers.memoize(() -> Meter.figures(metrics, meter.takeTotals()));
    this.compiled = new CompiledGraph(this::graph, this::compile, Map.of());
    this.needsWholeRecordings = !problem.loss().addsOverPositions();
  }

  private Executable compile(Graph graph) {
    Registry registry = problem.network().registry();
    RunSettings run = problem.run().withPrecision(Precision.DOUBLE);
    boolean interprets =
        batchEntries <= MOST_INTERPRETED
            && run.backend().isEmpty()
            && registry.entries().stream()
                .anyMatch(entry ->
                    entry.kind() == Registry.Kind.BACKEND && entry.name().equals(INTERPRETER));
    return (interprets ? run.withBackend(INTERPRETER) : run).compile(registry, graph);
  }

  private Graph graph(List<Tensor> data) {
    Domain output = data.get(1).domain();
    Node input =
        Node.input(
            "input", data.get(0).shape().from(1), problem.network().model().input().domain());
    Node prediction = Node.input("prediction", data.get(1).shape().from(1), output);
    Node target = Node.input("target", data.get(2).shape().from(1), output);
    Loss.Sample sample =
        new Loss.Sample(
            problem.settings().loss().options(), input, prediction, target, Optional.empty());
    sample = sample.withPrediction(problem.loss().compared(sample));
    Loss.Terms terms = LossGraph.terms(problem.loss(), sample);
    return new Graph(
        List.of(input, prediction, target),
        List.of(
            terms.sum().sumOverBatch(), terms.weight().sumOverBatch(), meter.row(sample, sample)));
  }

  public void add(Played played) {
    if (!played.prediction().shape().from(2).equals(played.target().shape().from(2))) {
      throw new ArgandException(
          "the predictions have shape %s, the target %s"
              .formatted(played.prediction().shape(), played.target().shape()));
    }
    waiting.add(played);
    if (needsWholeRecordings && played.continues()) {
      double numbers =
          waiting.stream()
              .mapToDouble(piece -> piece.input().size() + 2.0 * piece.target().size())
              .sum();
      Limits.checkMemory(
          4 * numbers * Double.BYTES,
          problem.loss().name()
              + " takes a recording whole unless it is scored in segments, and that");
      return;
    }
    Batch batch =
        Batch.of(
            List.of(joined(Played::input), joined(Played::prediction), joined(Played::target)));
    waiting.clear();
    batchEntries = batch.inputs().get(1).size();
    List<Tensor.Builder> outputs = compiled.run(batch);
    running.add(outputs);
    meter.add(outputs.getLast(), batch.size(), played.continues());
  }

  private Tensor joined(Function<Played, Tensor> role) {
    List<Tensor> pieces = waiting.stream().map(role).toList();
    return pieces.size() == 1 ? pieces.getFirst() : Tensor.concat(2, pieces);
  }

  /** Whether anything had a weight in the loss. */
  public boolean hasLoss() {
    return running.weight() != 0;
  }

  /** The loss, once all pieces are in. */
  public double loss() {
    return problem.lossOfAll(running, figures());
  }

  /** The figures, once all pieces are in. */
  public Map<String, Double> figures() {
    return figures.get();
  }
}
