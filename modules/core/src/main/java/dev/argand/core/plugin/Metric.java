package dev.argand.core.plugin;

import dev.argand.core.graph.Node;
import java.util.List;

/**
 * A figure of merit. A service: {@code metrics: [NAME]} reports it, {@code monitor: NAME} lets it
 * steer a run, and its options are keys under {@code train}.
 *
 * <p>It is a function of a few sums, which are added up over batches, frames and machines before
 * the function is applied. So it never depends on how the data were cut.
 */
public interface Metric extends Plugin {
  /** One sample's sums: real scalars that add up over its positions. */
  List<Node> sums(Loss.Sample sample);

  /** The figure, from the totals of the sums in their order; not a number if it has no meaning. */
  double value(double[] totals);

  /** Which way is better. */
  Goal goal();

  /**
   * Whether it has a meaning for such targets; by default it has for values. For labels, the
   * prediction is the logits.
   */
  default boolean suits(Loss.Target target) {
    return target == Loss.Target.VALUES;
  }

  /** Whether the figure is that of all the data together, or the mean of each sample's. */
  default Averaging averaging() {
    return Averaging.POOLED;
  }

  /**
   * A ratio of two powers in dB, or not a number if the second is zero. An exact fit reads as −400
   * dB rather than as an infinity, which JSON cannot hold.
   */
  static double decibels(double power, double reference) {
    return reference > 0 ? 10 * Math.log10(Math.max(1e-40, power / reference)) : Double.NaN;
  }

  /** Which way is better. */
  enum Goal {
    /** As for an error. */
    LOWER,
    /** As for an accuracy. */
    HIGHER
  }

  /** How samples are combined. A recording is one sample, unless it is cut into segments. */
  enum Averaging {
    /** The figure of the totals over all samples. */
    POOLED,
    /** Pooled, except that a recording in segments has the mean of its segments' figures. */
    BY_SEGMENT,
    /** The mean of the samples' figures, weighted by their sizes. */
    BY_SAMPLE
  }
}
