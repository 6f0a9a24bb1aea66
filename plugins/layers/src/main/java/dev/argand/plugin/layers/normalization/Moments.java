package dev.argand.plugin.layers.normalization;

import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Optional;

/**
 * The statistics that a normalisation removes. Each broadcasts over the values.
 *
 * @param mean the centre
 * @param spread the mean |z − centre|²; or, for whitening, the variances of the real and of the
 *     imaginary part and their covariance. All are of the values in the {@link Normalizer}'s unit
 * @param frame the axes in which the spread was measured, if not the real and the imaginary one
 */
record Moments(Node mean, List<Node> spread, Optional<Frame> frame) {
  /**
   * SpatialAxes along and across the line that the values lie nearest to.
   *
   * @param along the line's direction, of modulus 1
   * @param offset how far across it the true mean lies from the rounded one
   */
  record Frame(Node along, Node offset) {}
}
