package dev.argand.train.range;

import com.google.common.collect.Maps;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Rounding;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.LossGraph;
import dev.argand.train.graph.Problem;
import dev.argand.train.settings.Keys;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses the steps of fixed-point activations. It runs the network without rounding, so that no
 * present range hides how large a value has become.
 */
public final class RangeMeter {
  /** No further batch is read once so many activations have been seen. */
  private static final long ENOUGH_NUMBERS = 1 << 24;

  private final Problem problem;
  private final CompiledGraph compiled;
  private List<Rounding> roundings = List.of();

  public RangeMeter(Problem problem) {
    this.problem = problem;
    this.compiled = problem.compile(Mode.UNROUNDED, problem.run(), this::graph);
  }

  /** The steps among a network's weights; none unless it has ranges to measure. */
  public static Map<String, Tensor> stepsOf(Network network) {
    return Maps.filterKeys(network.weights(), FixedPoint::isStep);
  }

  /** Ranges move fastest at the start, so they are measured after 1, 2, 4, … updates. */
  public static boolean isDue(long updates, long period) {
    return Long.bitCount(updates) <= 1 || updates % period == 0;
  }

  private Graph graph(LossGraph pass) {
    roundings =
        pass.trace().roundings().stream()
            .filter(each -> problem.network().weights().containsKey(each.key() + FixedPoint.STEP))
            .toList();
    return new Graph(pass.inputs(), roundings.stream().map(Rounding::value).toList());
  }

  /** The best step of each activation on these batches, by its key among the weights. */
  public Map<String, Tensor> steps(Map<String, Tensor> weights, Iterable<Batch> batches) {
    compiled.set(weights);
    int scaleBits = problem.settings().get(Keys.SCALE_BITS);
    Map<String, Magnitudes> seen = new HashMap<>();
    long numbers = 0;
    for (Batch batch : batches) {
      Executable executable = compiled.select(batch.inputs());
      List<Tensor.Builder> outputs = executable.newOutputs(batch.size());
      executable.run(batch, outputs);
      for (int at = 0; at < outputs.size(); at++) {
        Tensor values = outputs.get(at).build();
        seen.computeIfAbsent(roundings.get(at).key(), _ -> new Magnitudes(scaleBits)).add(values);
        numbers += values.size();
      }
      if (numbers >= ENOUGH_NUMBERS) {
        break;
      }
    }
    Map<String, Tensor> steps = new LinkedHashMap<>();
    for (Rounding each : roundings) {
      double step =
          seen.getOrDefault(each.key(), new Magnitudes(scaleBits))
              .bestStep(each.bits())
              .orElse(FixedPoint.firstStep(each.bits()).re(0));
      steps.put(
          each.key() + FixedPoint.STEP,
          Tensor.real(Shape.SCALAR, step).to(problem.run().precision()));
    }
    return steps;
  }
}
