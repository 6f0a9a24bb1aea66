package dev.argand.train;

/**
 * Watches a run. It may read the run, take a checkpoint of it or {@linkplain Training#stop stop}
 * it.
 */
public interface Callback {
  /** Called after each step, once any epoch that it ends has been closed. */
  default void afterStep(Training training) {}

  /** Called after each epoch. */
  default void afterEpoch(Training training, Epoch epoch) {}
}
