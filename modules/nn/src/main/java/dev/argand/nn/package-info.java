/**
 * Models, networks and prediction. A {@code Model} names its layers, a {@code Trace} is its graph,
 * a {@code Network} adds weights, and a {@code Predictor} runs it.
 */
package dev.argand.nn;
