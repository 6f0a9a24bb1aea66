package dev.argand.train.loop;

import dev.argand.core.Tensor;
import dev.argand.train.graph.RunningLoss;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;

/** An optimiser bound to its data. A step depends on its number, the rates and the state alone. */
public interface OptimizerLoop {
  long stepsPerEpoch();

  /** What the schedule counts: a step may be many updates of the weights. */
  default long updatesPerEpoch() {
    return stepsPerEpoch();
  }

  /** Takes a step, counted from 0, adds its loss to the running one, and gives that loss. */
  double step(long number, LongToDoubleFunction rates, RunningLoss running);

  /** Whether no further step can lower the loss. */
  boolean hasConverged();

  /** Why this step is not finite from the present state, if it is not. */
  Optional<String> diagnose(long number, LongToDoubleFunction rates);

  /** Those weights that training may have changed. */
  Map<String, Tensor> weights();

  /** Those weights, with the statistics of normalisation layers measured anew for them. */
  default Map<String, Tensor> weightsToPredictWith() {
    return weights();
  }

  /** Refuses the result of a finished run if it is known to be worthless. */
  default void checkResult() {}

  Map<String, Tensor> state();

  void restore(Map<String, Tensor> state);
}
