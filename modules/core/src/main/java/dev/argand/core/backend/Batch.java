package dev.argand.core.backend;

import dev.argand.core.Tensor;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * The samples of one run, picked from whole data sets without a copy.
 *
 * @param inputs for each input of the graph, [rows, *shape] in either precision; a real tensor may
 *     feed a complex input
 * @param size the number of samples, at least 1
 * @param rows gives the row of each sample from its place in the batch; called from any thread
 * @param seed fixes the graph's noise
 */
public record Batch(List<Tensor> inputs, int size, IntUnaryOperator rows, long seed) {
  /** All rows in order; with no inputs, one sample. */
  public static Batch of(List<Tensor> inputs) {
    return new Batch(
        inputs, inputs.isEmpty() ? 1 : inputs.getFirst().shape().get(0), place -> place, 0);
  }
}
