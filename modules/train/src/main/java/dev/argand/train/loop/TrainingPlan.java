package dev.argand.train.loop;

import dev.argand.core.Tensor;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.Sums;
import dev.argand.train.loader.Amplitudes;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.loader.Preparation;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * All that a run needs of its data, wherever they are.
 *
 * @param amplitudes what judges a run on data far from 1
 * @param validation the sums of the loss and the metrics on the held-out data, at given weights
 * @param description how the data were read, in one line
 * @param digest tells these data from others; it may take a pass over them
 * @param local the data themselves, if they are on this machine
 */
public record TrainingPlan(
    Problem problem,
    OptimizerLoop loop,
    Amplitudes amplitudes,
    Optional<Function<Map<String, Tensor>, Sums>> validation,
    String description,
    Supplier<String> digest,
    Optional<Preparation> local) {
  /** The plan for data on this machine. */
  public static TrainingPlan of(Preparation data, EarlyPlan early) {
    Problem problem = data.problem();
    DataLoader training = data.training();
    Amplitudes amplitudes = new Amplitudes(problem, training.inputs, training.targets);
    Function<Problem, OptimizerLoop> optimizer =
        posed -> {
          if (!posed.settings().isFullBatch()) {
            return new MiniBatchLoop(posed, training, early);
          }
          DataObjective objective = new DataObjective(posed, training);
          return new FullBatchLoop(posed, objective, objective::diagnose, amplitudes);
        };
    OptimizerLoop loop =
        problem.network().trace().roundings().isEmpty()
            ? optimizer.apply(problem)
            : new FixedPointLoop(problem, training, optimizer);
    return new TrainingPlan(
        problem,
        loop,
        amplitudes,
        data.validation().map(held -> new Validation(problem, held)::measure),
        training.description()
            + data.validation().map(held -> "; for validation, " + held.description()).orElse(""),
        data::digest,
        Optional.of(data));
  }
}
