package dev.argand.train;

/** The optimisers that {@code optimizer} names. */
enum Optimizer {
  SGD,
  MOMENTUM,
  ADAM,
  ADAMW,
  INVARIANT_ADAM,
  LBFGS,
  LEVENBERG_MARQUARDT;

  boolean isFullBatch() {
    return this == LBFGS || this == LEVENBERG_MARQUARDT;
  }

  boolean isAdam() {
    return this == ADAM || this == ADAMW || this == INVARIANT_ADAM;
  }
}
