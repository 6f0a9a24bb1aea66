package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import java.util.Map;

/** An optimiser bound to its data. A step depends on its number, its rate and the state alone. */
sealed interface Descent permits MiniBatchDescent, FullBatchDescent {
  long stepsPerEpoch();

  /** Takes a step, counted from 0, adds its loss to the tally, and gives that loss. */
  double step(long number, double rate, Tally tally);

  /** Whether no further step can lower the loss. */
  boolean hasConverged();

  /** The data of a step. */
  Iterable<Batch> batches(long number);

  /** Those weights that training may have changed. */
  Map<String, Tensor> weights();

  Map<String, Tensor> state();

  void restore(Map<String, Tensor> state);
}
