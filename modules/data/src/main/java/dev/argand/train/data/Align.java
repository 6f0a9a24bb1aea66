package dev.argand.train.data;

/** What to do about a target recording that is offset against its input, in time or frequency. */
public enum Align {
  /**
   * Do as the network's training did, if that removed the offset. Otherwise refuse to train on one
   * that is clearly more than the model can absorb.
   */
  CHECK,
  /** Remove it from the target. */
  CORRECT,
  /** Take the data as they are, as for forecasting. */
  IGNORE
}
