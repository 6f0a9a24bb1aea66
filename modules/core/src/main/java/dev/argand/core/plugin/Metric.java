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

  /** Whether the figure is that of all the data together, or the mean of each sample's. */
  default Averaging averaging() {
    return Averaging.POOLED;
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
    /** The mean of the samples' figures, weighted by their sizes. */
    BY_SAMPLE
  }
}
