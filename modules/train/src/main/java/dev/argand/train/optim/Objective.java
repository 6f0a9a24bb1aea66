package dev.argand.train.optim;

import dev.argand.core.numerics.Vectors;

/**
 * A loss over all the data, as a function of one flat vector of real weights. This is all that a
 * {@link Minimizer} sees. Each result is a mean, so objectives over parts of the data combine by
 * averaging with their {@linkplain #share shares}, on one machine or many.
 */
public interface Objective {
  /** The loss; it may be infinite or not a number. */
  double loss(double[] weights);

  /** The loss and its gradient. */
  Slope slope(double[] weights);

  /**
   * The Gauss–Newton matrix of a squared loss, or where there are more residuals than {@code rows}
   * an unbiased estimate from that many, which {@code seed} fixes. Only the entries on and above
   * the diagonal count.
   */
  double[][] curvature(double[] weights, long seed, long rows);

  /** The denominator of the means. It does not depend on the weights. */
  double share();

  /** This objective plus {@code decay} / 2 times the sum of the squared weights. */
  default Objective penalized(double decay) {
    return decay == 0 ? this : new Penalized(this, decay);
  }

  /**
   * A loss with its gradient.
   *
   * @param loss the loss
   * @param gradient its derivative in each weight; the receiver owns the array
   */
  @SuppressWarnings("ArrayRecordComponent") // Handed over once, and never compared.
  record Slope(double loss, double[] gradient) {
    /** Whether the loss and every derivative are finite. */
    public boolean isFinite() {
      return Double.isFinite(loss + Vectors.dot(gradient, gradient));
    }
  }
}
