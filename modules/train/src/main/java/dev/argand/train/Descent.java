package dev.argand.train;

import dev.argand.core.Tensor;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;

/** An optimiser bound to its data. A step depends on its number, the rates and the state alone. */
sealed interface Descent permits MiniBatchDescent, FullBatchDescent, AveragedDescent {
  long stepsPerEpoch();

  /** What the schedule counts: a step may be many updates of the weights. */
  default long updatesPerEpoch() {
    return stepsPerEpoch();
  }

  /** Takes a step, counted from 0, adds its loss to the tally, and gives that loss. */
  double step(long number, LongToDoubleFunction rates, Tally tally);

  /** Whether no further step can lower the loss. */
  boolean hasConverged();

  /** Why this step is not finite from the present state, if it is not. */
  Optional<String> diagnose(long number, LongToDoubleFunction rates);

  /** Those weights that training may have changed. */
  Map<String, Tensor> weights();

  Map<String, Tensor> state();

  void restore(Map<String, Tensor> state);
}
