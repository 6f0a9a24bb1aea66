package dev.argand.train.loop;

import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.numerics.Vectors;
import dev.argand.core.plugin.Layer;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.LossGraph;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.Sums;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Measures the statistics of normalisation layers anew, at given weights. The moving averages of
 * training start from 0 and 1 and lag behind the weights, so after a short run they describe
 * another network than the one that was trained.
 */
public final class RunningStatistics {
  private final Problem problem;
  private final CompiledGraph compiled;
  private List<String> keys = List.of();

  private RunningStatistics(Problem problem) {
    this.problem = problem;
    this.compiled = problem.compile(Mode.STATISTICS, problem.run(), this::graph);
  }

  /** Empty for a network that keeps no statistics. */
  static Optional<RunningStatistics> of(Problem problem) {
    return areKept(problem.network())
        ? Optional.of(new RunningStatistics(problem))
        : Optional.empty();
  }

  public static boolean areKept(Network network) {
    return network.trace().steps().stream()
        .anyMatch(layer -> layer.is(Layer.Trait.RUNNING_STATISTICS));
  }

  private Graph graph(LossGraph pass) {
    Map<String, Graph.Update> updates = problem.stateUpdates(pass.trace());
    keys = List.copyOf(updates.keySet());
    return new Graph(pass.inputs(), updates.values().stream().map(Graph.Update::value).toList());
  }

  /** By key, the sum of each batch's statistic times its samples; the weight is all the samples. */
  Sums measure(Map<String, Tensor> weights, Iterable<Batch> batches) {
    compiled.set(weights);
    Sums all = Sums.NONE;
    for (Batch batch : batches) {
      Executable executable = compiled.select(batch.inputs());
      List<Tensor.Builder> outputs = executable.newOutputs(batch.size());
      executable.run(batch, outputs);
      Map<String, double[]> weighted = new TreeMap<>();
      for (String key : keys) {
        double[] statistic = outputs.get(weighted.size()).build().toDoubles();
        weighted.put(key, Vectors.scaled(batch.size(), statistic));
      }
      all = all.plus(new Sums(0, batch.size(), weighted));
    }
    return all;
  }
}
