package dev.argand.train.loop;

import dev.argand.core.Tensor;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.Meter;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.Sums;
import dev.argand.train.loader.DataLoader;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The loss and the metrics on held-out data, compiled once for all epochs. */
public final class Validation {
  private final Passes passes;
  private final boolean isFramed;
  private final Optional<Meter> meter;
  private final CompiledGraph compiled;

  public Validation(Problem problem, DataLoader loader) {
    this.passes = new Passes(problem, loader);
    this.isFramed = loader.corpus().isRecorded();
    this.meter =
        Optional.of(problem.settings().validationMetrics())
            .filter(all -> !all.isEmpty())
            .map(Meter::of);
    this.compiled =
        problem.compile(
            Mode.PREDICTION,
            problem.run(),
            pass ->
                pass.graph(
                    meter.stream()
                        .map(each -> each.row(pass.inUserUnits(), pass.sample()))
                        .toList(),
                    List.of()));
  }

  /** The sums at these weights, with the totals of each metric. */
  public Sums measure(Map<String, Tensor> weights) {
    compiled.set(weights);
    RunningLoss running = new RunningLoss();
    passes.forEachBatch(
        weights,
        batch -> {
          List<Tensor.Builder> outputs = compiled.run(batch);
          running.add(outputs);
          meter.ifPresent(each -> each.add(outputs.getLast(), batch.size(), isFramed));
        });
    return Sums.of(running, meter.map(Meter::takeTotals).orElse(Map.of()));
  }
}
