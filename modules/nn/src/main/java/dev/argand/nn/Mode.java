package dev.argand.nn;

/** What a model's graph is for. */
public enum Mode {
  /** With dropout, batch statistics and updates of state. */
  TRAINING,
  /** Each sample alone, with no noise and no change of state. */
  PREDICTION,
  /** As prediction, but from an output back to its input. */
  INVERSE
}
