package dev.argand.nn;

/** What a model's graph is for. */
public enum Mode {
  /** With dropout, batch statistics and updates of state. */
  TRAINING,
  /**
   * With batch statistics but no dropout. The updates set each running statistic to this batch's
   * own value, so their average over the batches estimates it afresh.
   */
  STATISTICS,
  /** Each sample alone, with no noise and no change of state. */
  PREDICTION,
  /** As prediction, but from an output back to its input. */
  INVERSE
}
