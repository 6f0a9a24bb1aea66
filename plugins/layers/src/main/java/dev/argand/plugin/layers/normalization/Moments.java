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
 * @param direction the number of modulus 1 that stands for the real axis in the spread, if not 1
 */
record Moments(Node mean, List<Node> spread, Optional<Node> direction) {}
