package dev.argand.train;

import java.util.Map;
import java.util.OptionalDouble;

/**
 * What one pass over the data gave. With {@code standardize}, losses are in standardized units.
 *
 * @param number counted from 1
 * @param loss the training loss over its steps
 * @param validationLoss the loss on the validation data after it, if there are any
 * @param metrics the figures of {@code metrics} and {@code monitor} on the validation data, or else
 *     the accuracy or the NMSE, named as in {@link Evaluation#metrics}
 */
public record Epoch(
    int number, double loss, OptionalDouble validationLoss, Map<String, Double> metrics) {}
