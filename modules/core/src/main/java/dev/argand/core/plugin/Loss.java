package dev.argand.core.plugin;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import java.util.Map;
import java.util.Optional;

/**
 * What training lowers. A service: {@code loss: NAME} chooses it, and its options are keys under
 * {@code train}.
 *
 * <p>A loss is a ratio of two sums over the samples, so that batches, frames and machines add up
 * exactly. Its gradient and its kernels are derived from the nodes that it gives.
 */
public interface Loss extends Plugin {
  /** One sample's part of the loss. */
  Terms terms(Sample sample);

  /**
   * What is compared with the target: the prediction, unless this loss first passes it through
   * something fixed. The terms, the residual and any metrics get it in place of the prediction.
   */
  default Node compared(Sample sample) {
    return sample.prediction();
  }

  /** What its targets are. */
  default Target target() {
    return Target.VALUES;
  }

  /**
   * Whether the terms of a signal are the sums of those of its pieces. If not, a recording is
   * scored in one piece, and trained on frame by frame.
   */
  default boolean addsOverPositions() {
    return false;
  }

  /** The neighbours that it reads of each position that counts, along a signal's axis. */
  default Reach reach(Options options) {
    return Reach.POINT;
  }

  /** The value whose squared moduli add up to the terms' sum, if there is one. */
  default Optional<Node> residual(Sample sample) {
    return Optional.empty();
  }

  /** What a target holds. A label of −1 is to be ignored. */
  enum Target {
    /** Values of the prediction's shape and type. */
    VALUES,
    /** One channel of class indices; the prediction has a real logit for each class. */
    CLASSES,
    /** For each real logit of the prediction, 0, 1 or a probability. */
    BINARY
  }

  /**
   * A sample's part of a loss, which is the total of the sums over the total of the weights.
   *
   * @param sum a real scalar
   * @param weight a real scalar that does not depend on the prediction
   */
  record Terms(Node sum, Node weight) {
    /** For a loss that is the mean of this real scalar over the samples. */
    public static Terms ofSample(Node value) {
      return new Terms(value, Node.constant(1));
    }
  }

  /**
   * One sample as a loss or a metric sees it; each value is [channels, *space]. A frame of a
   * recording also holds neighbours that must not count, so reduce with {@link #sum} and {@link
   * #mean}, which leave them out.
   *
   * @param options the plugin's options
   * @param input the network's input
   * @param prediction its output
   * @param target what it should have been
   * @param mask in a frame, one channel that is 1 at the positions that count and 0 elsewhere
   */
  record Sample(Options options, Node input, Node prediction, Node target, Optional<Node> mask) {
    /** An option's value. */
    public <T> T get(Option<T> option) {
      return options.get(option);
    }

    /** The prediction minus the target. */
    public Node error() {
      return prediction.minus(target);
    }

    /** The value at the positions that count, and {@code filling} at the others. */
    public Node masked(Node value, double filling) {
      return mask.map(counts ->
              Node.map(
                  "where(counts > 0, value, filling)",
                  Map.of("counts", counts, "value", value, "filling", Node.constant(filling))))
          .orElse(value);
    }

    /** The sum of the entries that count, as a scalar. */
    public Node sum(Node value) {
      return masked(value, 0).sumAll();
    }

    /** The number of a value's entries that count, as a scalar. */
    public Node count(Node value) {
      return mask.map(counts -> counts.sumAll().times(value.shape().get(0)))
          .orElseGet(() -> Node.constant(value.shape().size()));
    }

    /** The mean of the entries that count, as a scalar. */
    public Node mean(Node value) {
      return sum(value).over(count(value));
    }

    /** The sum of the squared moduli of the entries that count, as a real scalar. */
    public Node energy(Node value) {
      boolean isReal = value.domain() == Domain.REAL;
      return sum(value.map(isReal ? "z * z" : "re(z) * re(z) + im(z) * im(z)"));
    }

    /** The terms of a loss that is the mean of these real entries over all samples. */
    public Terms meanOfEntries(Node value) {
      return new Terms(sum(value), count(value));
    }

    /** This sample with another prediction. */
    public Sample withPrediction(Node other) {
      return new Sample(options, input, other, target, mask);
    }
  }
}
